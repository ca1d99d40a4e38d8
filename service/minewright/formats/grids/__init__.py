"""The one reader of typed grids: boards, positions, puzzles and masks. docs/formats.md has its rules.

`symbols` spells each cell as one character. `kinds` tells rows from notes, by asking `layout` whether a line could be
a row. `sections` tells one grid from the next, and `facts` reads the notes. `labels` and `cutting` offer each way to
cut rows into cells. A `Legend` says what the cells mean, and is all that differs between the four. `reading` keeps the
one reading that fits, or refuses.
"""

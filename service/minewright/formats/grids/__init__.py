"""Grids as people type them. Each module holds one of the rules in docs/formats.md.

`symbols` spells each cell as one character. `finding` tells rows from notes, and `facts` reads the notes. `labels` and
`cutting` offer each way to cut rows into cells, and the two legends say what the symbols mean. `reading` keeps the one
reading that fits, or refuses.
"""

"""The tiers and grades, as kernels number them."""

ANY_LOGIC, SINGLE, SUBSET, OVERLAP, EXACT, GUESS, UNDECIDED = range(7)

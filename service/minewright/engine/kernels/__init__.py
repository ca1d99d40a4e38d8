"""Compiled kernels. They allocate nothing, and each returns after a bounded number of steps."""

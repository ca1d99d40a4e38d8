"""Builds the kernels into a native library. It is not in the wheel, and nothing else uses numba.

`building.py` holds the steps, and docs/internals/kernels.md explains them.
"""

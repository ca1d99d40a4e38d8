"""Slow, obvious implementations to check the kernels against. They share no code with the product."""

"""`python -m minewright`."""

from minewright.cli import main

main()

"""The `minewright` command, and `python -m minewright`."""

import os


def main() -> None:
    # Our matrices are tiny, and NumPy would start a thread on each core, which spins for a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from minewright import cli

    cli.main()


if __name__ == "__main__":
    main()

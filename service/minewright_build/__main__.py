"""`python -m minewright_build PLATFORM LEVEL...` puts those libraries in the cache."""

import sys

from minewright_build.building import build
from minewright_build.targets import Target

if __name__ == "__main__":
    build([Target(sys.argv[1], level) for level in sys.argv[2:]])

"""`python -m minewright_build` builds what this checkout would load, if it is stale. `make run` starts with it.

With the arguments `PLATFORM LEVEL...` it puts those libraries in the cache. That is how checkout.py runs a build.
"""

import sys

if __name__ == "__main__":
    try:
        if sys.argv[1:]:
            from minewright_build.building import build
            from minewright_build.targets import Target

            build([Target(sys.argv[1], level) for level in sys.argv[2:]])
        else:
            from minewright.engine.kernels.native import library

            library()
    except ImportError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next build goes on from here.")

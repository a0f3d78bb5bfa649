"""`python -m searchcore`."""

import sys

from searchcore.cli import main

if __name__ == "__main__":
    sys.exit(main())

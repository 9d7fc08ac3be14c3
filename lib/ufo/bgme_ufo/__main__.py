"""`python3 -m bgme_ufo` is `bgme-ufo`."""

import sys

from .command import main

sys.exit(main())

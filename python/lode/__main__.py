"""`python -m lode` runs the lode command."""

import subprocess
import sys

from .daemon import find_binary

sys.exit(subprocess.call([find_binary(), *sys.argv[1:]]))

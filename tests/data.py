"""Where the public puzzle files are, if anywhere. They are not part of the project."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("SEARCHCORE_DATA", ROOT.parent / "shared" / "data"))

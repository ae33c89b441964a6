"""Where the workflow that belongs to this package is."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy, and an editable install uses the checkout's.
HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = HOME / "workflow" / "Snakefile"

"""Adding the toy family to a copy of the package: one folder and one line."""

import shutil
from pathlib import Path

from tests.studies import edited_package

TOY = Path(__file__).with_name("toy")


def package_with_toy(folder):
    """Return the environment in which Python finds that copy."""
    line = 'FAMILIES = {\n    "toy": "extsum.families.toy",'
    env = edited_package(folder, "families/__init__.py", "FAMILIES = {", line)
    shutil.copytree(TOY, folder / "src/extsum/families/toy")
    return env

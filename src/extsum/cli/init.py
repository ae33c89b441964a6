"""Set up a study in a folder, with the workflow of the installed package."""

import logging
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from extsum.config.installed import HOME
from extsum.errors import InputError
from extsum.io.folders import files_in

log = logging.getLogger(__name__)

# At the same places as in the checkout, so that every command in the docs works in both.
COPIED = ("config.yaml", "profiles", "workflow/configs", "workflow/profiles", "workflow/schemas")
SNAKEFILE = b"""\
# Runs the workflow of the installed extsum. Your study is in config.yaml.
from extsum.config.installed import SNAKEFILE


configfile: f"{workflow.basedir}/config.yaml"


include: SNAKEFILE


# An included file cannot set the default target.
workflow.default_target = "all"
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="made if it is missing; its files are kept"
    )


def run(arguments: Namespace) -> None:
    folder = arguments.folder
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a study needs a folder")
    copies = (file for name in COPIED for file in files_in(HOME / name))
    contents = {folder / file.relative_to(HOME): file.read_bytes() for file in copies}
    for path, content in ({folder / "Snakefile": SNAKEFILE} | contents).items():
        if _create(path, content):
            log.info("wrote %s", path)
        elif not path.is_file() or path.read_bytes() != content:
            log.warning("kept your %s, which differs from extsum's", path)
    print(f"To run the default study: cd {shlex.quote(str(folder))} && snakemake --cores all all")
    print("For a corpus of your own, describe it in mine.yaml and add: --configfile mine.yaml")


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()  # or the next call would take half a file for the user's
        raise
    return True

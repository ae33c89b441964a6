"""The arguments that several commands have."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from extsum.common.problems import OVERRULABLE
from extsum.config.installed import HOME


def add_table_arguments(parser: ArgumentParser, columns: str, *overrulable: str) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=f"a .jsonl, .parquet or .csv file with {columns}")
    add("--encoding", default="utf-8", help="FILE's text encoding (default: %(default)s)")
    add(
        "--accept",
        action="append",
        default=[],
        choices=overrulable,
        help=f"go on though {', or '.join(OVERRULABLE[name] for name in overrulable)}",
    )


def add_config_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--configfile", type=Path, nargs="+", default=[], metavar="FILE", help="as for snakemake")
    add("--config", nargs="+", default=[], metavar="KEY=VALUE", help="as for snakemake")


def study_config(files: Sequence[Path], settings: Sequence[str]) -> dict[str, Any]:
    """Return the config that Snakemake would have in this folder."""
    from extsum.workflow.config_files import read_config

    base = Path("config.yaml") if Path("config.yaml").exists() else HOME / "config.yaml"
    return read_config([base, *files], settings)

"""The arguments of every command that turns one table into another."""

from argparse import ArgumentParser
from pathlib import Path


def add_table_arguments(parser: ArgumentParser, columns: str) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help=f"a .jsonl, .parquet or .csv file with {columns}"
    )
    parser.add_argument(
        "--out", type=Path, required=True, help="the .jsonl, .parquet or .csv file to write"
    )
    parser.add_argument(
        "--encoding", default="utf-8", help="FILE's text encoding (default: %(default)s)"
    )

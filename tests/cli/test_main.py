import subprocess
import sys
from pathlib import Path

import extsum

ROW = {"summary": "red", "references": ["red"]}


def test_version(command):
    assert command("--version").out == f"extsum {extsum.__version__}\n"


def test_help_lists_the_commands_and_loads_no_heavy_library():
    code = "from extsum.cli.main import main; main()"
    line = [sys.executable, "-X", "importtime", "-c", code, "--help"]
    result = subprocess.run(line, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "extsum.cli.main" in imported
    assert imported.isdisjoint({"numba", "torch", "spacy", "pyarrow"})
    assert {"score", "label"} <= set(result.stdout.split())


def test_no_command_shows_the_usage(command):
    result = command("")
    assert (result.status, result.err[:13]) == (2, "usage: extsum")


def test_bad_input_is_one_line(command):
    result = command("score absent.csv --out out.jsonl")
    assert (result.status, result.out) == (1, "")
    assert result.err == "extsum: error: absent.csv does not exist\n"


def test_an_error_of_the_system_is_one_line(command):
    Path("taken").touch()
    result = command("score in.jsonl --out taken/out.csv", [ROW])
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "'taken'" in result.err

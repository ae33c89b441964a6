import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from extsum.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, where `rows` are written to in.jsonl."""
    monkeypatch.chdir(tmp_path)

    def run(line, rows=()):
        if rows:
            Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        status = 0
        try:
            main(line.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        written = Path("out.jsonl").read_bytes().splitlines() if Path("out.jsonl").exists() else []
        return SimpleNamespace(status=status, out=out, err=err, rows=list(map(json.loads, written)))

    return run

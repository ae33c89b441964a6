"""What the makers of the archives share.

Each takes its release's code from Git and the libraries from this Python, which should have the
versions in the release's `envs/constraints.txt`. An archive stands for what users already have, so
a failing test is never a reason to make it again.
"""

import io
import json
import os
import random
import re
import socket
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path

import pyarrow.parquet as pq
import yaml
from pyarrow import feather

HERE = Path(__file__).resolve().parent
INPUT_TIME = 1_700_000_000  # job keys hold the inputs' times, and tar keeps only whole seconds
LEFT_OUT = (
    "results/cache",
    "results/logs",
    "results/manifests",
    "results/state/running",
    "results/state/orders.jsonl",
    "results/state/places.json",  # it names folders of this machine
    "results/report-plots",
    "workflow",
)

ADJECTIVES = ["old", "small", "red", "quiet"]
NOUNS = ["farmer", "dog", "teacher", "boat", "garden", "letter"]
VERBS = ["found", "painted", "followed", "carried"]
TEXT = (
    "The quiet teacher found a letter. A red boat followed the dog. "
    "The zebra sneezed twice. The old farmer painted a small garden. A dog carried the letter."
)
# Tokenised sentences spare the tests a load of spaCy for each run.
SENTENCES = [f"{sentence.strip()} ." for sentence in TEXT.split(".")[:-1]]
WORDS = ["the", "a", ".", *ADJECTIVES, *NOUNS[:-1], *VERBS]  # one noun is unknown


def tales(splits, length):
    rng = random.Random(0)

    def sentence():
        first, second = rng.sample(NOUNS, 2)
        return f"The {rng.choice(ADJECTIVES)} {first} {rng.choice(VERBS)} a {second}."

    for number, split in enumerate(splits):
        text = [sentence() for _ in range(length)]
        summary = [rng.choice(text), sentence()]
        yield {"id": f"t{number}", "split": split, "text": " ".join(text), "summary": summary}


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def vectors():
    rng = random.Random(0)
    lines = (" ".join([word, *(f"{rng.gauss(0, 1):.3f}" for _ in range(6))]) for word in WORDS)
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Release:
    commit: str
    code: Path
    study: Path

    def write_inputs(self, config, files):
        config = yaml.safe_dump(config, sort_keys=False, default_flow_style=None)
        for name, content in {"config.yaml": config, "vectors.txt": vectors(), **files}.items():
            (self.study / name).write_text(content)
            os.utime(self.study / name, (INPUT_TIME, INPUT_TIME))

    def helper(self, file, name):
        return run_path(str(self.code / file))[name]

    def python(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(self.code / "src")}
        subprocess.run([sys.executable, *arguments], cwd=self.study, env=environment, check=True)

    def command(self, *arguments):
        self.python("-c", "from extsum.cli.main import main; main()", *arguments)

    def run_study(self, *targets):
        # `init` keeps our config and adds the Snakefile that the release's users have.
        self.command("init", ".")
        self.python("-m", "snakemake", *targets, "--cores", "1", "--quiet", "rules")

    def imported(self):
        """Return the release's own `extsum`, with the study as the working directory."""
        sys.path.insert(0, str(self.code / "src"))
        import extsum

        assert Path(extsum.__file__).is_relative_to(self.code)
        os.chdir(self.study)
        return extsum

    def summaries(self, runs, **options):
        extsum, found = self.imported(), {}
        for run in runs:
            summary = extsum.Summarizer(run, tokenized=True, **options).summarize(SENTENCES)
            found[run] = {"picks": summary.picks, "scores": summary.scores}
        return found

    def write_expected(self, **values):
        """Record what the release itself reads from the study."""
        self.imported()
        from contents import describe

        # Where the releases have them.
        readers = ("extsum.common.storage:read_table", "extsum.common.arrays:map_arrays")
        files = {
            str(path.relative_to(self.study)): describe(path, *map(resolve_name, readers))
            for path in kept_files(self.study)
        }
        expected = {"commit": self.commit, "sentences": SENTENCES, **values, "files": files}
        (self.study / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def kept_files(study):
    for path in sorted(study.rglob("*")):
        name = path.relative_to(study)
        hidden = path.suffix == ".lock" or any(part.startswith((".", "__")) for part in name.parts)
        if path.is_file() and not hidden and not any(map(name.is_relative_to, LEFT_OUT)):
            yield path


def text_of(path):
    """Binary files are decoded: their cells are compressed, and their bytes spell short names."""
    if path.suffix in (".parquet", ".arrow"):
        table = pq.read_table(path) if path.suffix == ".parquet" else feather.read_table(path)
        return repr((dict(table.schema.metadata), table.to_pydict()))
    if path.suffix == ".safetensors":
        content = path.read_bytes()
        return content[8 : 8 + int.from_bytes(content[:8], "little")].decode()
    return path.read_text("utf-8")


def check_private(study, places):
    """Refuse a file that names a folder of this machine, or the machine."""
    names = [*map(str, places), socket.gethostname()]
    private = re.compile("|".join(rf"(?<![\w./]){re.escape(name)}\b" for name in names))
    for path in kept_files(study):
        if found := private.search(text_of(path)):
            sys.exit(f"{path.relative_to(study)} holds {found.group()}")


def pack(study, archive):
    def anonymous(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        member.mode = 0o644
        return member

    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in kept_files(study):
            tar.add(path, path.relative_to(study), filter=anonymous)


@contextmanager
def making(commit, name):
    """Yield a release with an empty study, and then pack the study."""
    archive = Path(sys.argv[1]).resolve() if sys.argv[1:] else HERE / name
    if archive.exists():
        sys.exit(f"{archive} exists. Name another file.")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        release = Release(commit, scratch / "release", scratch / "study")
        source = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        with tarfile.open(fileobj=io.BytesIO(source)) as tar:
            tar.extractall(release.code, filter="data")
        release.study.mkdir()
        yield release
        check_private(release.study, [scratch.parent, HERE.parents[1], Path.home(), sys.prefix])
        pack(release.study, archive)
    print(f"Wrote {archive}: {archive.stat().st_size // 1000} kB")

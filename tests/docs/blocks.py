"""The code in the docs, read when the tests are collected."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "results" / "README.md"]
FENCED = re.compile(r"^( *)(```+|~~~+) *(\w*)[^\n]*\n(.*?)^ *\2 *$", re.MULTILINE | re.DOTALL)
# Without `--cores`, a sentence only names an option.
INLINE = re.compile(r"`(snakemake\s[^`]*--cores[^`]*)`")
SHELLS = ("sh", "console")

# What the tests leave out, and why: whole commands, and other blocks by their first words.
MAKE = "It builds an environment, and CI runs it."
ACTIVATE = "The tests already run in the environment."
SLURM = "It needs SLURM; tests/workflow/test_cluster.py runs the profile."
COMMANDS_NOT_RUN = {
    "make run": MAKE,
    "make test": MAKE,
    ". .venv/bin/activate": ACTIVATE,
    "pip install 'extsum[pretrained]'": "It would change the environment.",
    "snakemake check_gpu --profile workflow/profiles/slurm": SLURM,
    "snakemake all --profile workflow/profiles/slurm --configfile mine.yaml": SLURM,
    (
        "extsum probe cnn.jsonl --system hf:facebook/bart-large-cnn --probes shuffle rotate "
        "--draws 1 --documents 50 --out bart"
    ): "It takes 45 minutes; tests/probes/test_live.py runs a tiny model of the same kind.",
    (
        "extsum probe cnn.jsonl --system hf:google/flan-t5-small --probes shuffle "
        "--prompt 'Summarize: {text}' --out flan --decoding '{\"num_beams\": 1, "
        '"min_length": 0, "no_repeat_ngram_size": 0, "max_new_tokens": 256}\''
    ): "It takes five minutes; tests/probes/test_live.py runs a tiny model of the same kind.",
    "EXTSUM_TEST_STUDIES=5000 pytest -s tests/analysis": (
        "It takes a minute, and the suite runs the same tests with fewer studies."
    ),
}
BLOCKS_NOT_RUN = {
    ("docs/development.md", "fetch → ingest"): "It is a diagram.",
    ("docs/reruns.md", "`training.learning_rate` changed"): "It is a message about a large study.",
    ("docs/tutorial.md", r"\documentclass"): "tests/report/typesetting.py compiles such a paper.",
    ("docs/scores.md", "impl:rouge-1.5.5"): "It is a sample of a signature.",
}


@dataclass(frozen=True)
class Command:
    line: str
    shown: str | None  # what the page says it prints

    @property
    def steps(self):
        """The words of each part between `&&`."""
        return [shlex.split(part) for part in self.line.split("&&")]


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    @property
    def commands(self):
        text = self.text.replace("\\\n", "")
        if self.language == "console":
            pairs = [part.split("\n", 1) for part in re.split(r"(?m)^\$ ", text)[1:]]
        else:
            pairs = [(line, "") for line in text.splitlines()]
        lines = [(re.sub(r"(^|\s)#.*", "", line).strip(), shown) for line, shown in pairs]
        return [Command(line, shown or None) for line, shown in lines if line]

    @property
    def commands_to_run(self):
        return [command for command in self.commands if command.line not in COMMANDS_NOT_RUN]

    def starts(self, page, words):
        return self.page == page and self.text.startswith(words)


def read_page(name, text):
    def line(match):
        return text.count("\n", 0, match.start()) + 1

    for match in FENCED.finditer(text):
        indent, _, language, body = match.groups()
        yield Block(name, line(match), language, re.sub(f"(?m)^{indent}", "", body))
    for match in INLINE.finditer(text):
        yield Block(name, line(match), "sh", " ".join(match[1].split()))


BLOCKS = [
    block
    for page in PAGES
    for block in read_page(page.relative_to(ROOT).as_posix(), page.read_text("utf-8"))
]


def is_listed(block):
    return any(block.starts(*entry) for entry in BLOCKS_NOT_RUN)


def blocks_in(*languages):
    return [block for block in BLOCKS if block.language in languages and not is_listed(block)]

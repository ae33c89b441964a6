"""A reader's folder, with made-up stand-ins for the files that the docs' configs name."""

import csv
import random
import shutil
from itertools import takewhile

import yaml

from tests import forked
from tests.docs.blocks import ROOT, blocks_in
from tests.studies import write_rows

SHIPPED = {
    path.relative_to(ROOT).as_posix(): yaml.safe_load(path.read_text("utf-8"))
    for path in sorted(ROOT.glob("workflow/configs/*.yaml"))
}
RECIPE = next(block for block in blocks_in("yaml") if block.page == "README.md")
NOUNS = ["farmer", "dog", "teacher", "boat", "garden", "letter"]
VERBS = ["found", "painted", "followed", "carried"]


def copy_checkout(folder):
    """Copy what the docs expect in the project's folder."""
    for name in ("workflow/configs", "docs/examples"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "LICENSE", folder)
    functions = (block.text for block in blocks_in("python") if block.page == "docs/tutorial.md")
    (folder / "my.py").write_text(next(functions))


def config_of(block):
    config = yaml.safe_load(block.text)
    # An indented block is an excerpt from the README's corpus.
    return {"corpora": {"mine": config}} if block.text.startswith(" ") else config


def block_before(block):
    """The config that a command means: the last one above it, or else the README's."""
    above = [b for b in blocks_in("yaml") if b.page == block.page and b.line < block.line]
    return above[-1] if above else RECIPE


def write_articles(path, columns):
    rng = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([columns.get("text", "text"), columns.get("summary", "summary")])
        for _ in range(40):
            text = [
                f"The {rng.choice(NOUNS)} {rng.choice(VERBS)} a {rng.choice(NOUNS)}."
                for _ in range(5)
            ]
            writer.writerow([" ".join(text), rng.choice(text)])


def stand_in(folder, paths, columns):
    """Make the files, and return their paths. An absolute one moves into the folder."""
    if isinstance(paths, dict):
        return {key: stand_in(folder, value, columns) for key, value in paths.items()}
    if isinstance(paths, list):
        return [stand_in(folder, value, columns) for value in paths]
    name = paths.lstrip("~/")
    path = folder / name
    assert path.resolve().is_relative_to(folder.resolve())
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        write_articles(path, columns)
    elif path.suffix:
        path.touch()  # planning reads no file
    else:
        write_rows(path / "train.jsonl", [])
    return name


def with_stand_ins(folder, config):
    for section, key in (("corpora", "path"), ("systems", "summaries")):
        for entry in config.get(section, {}).values():
            if key in entry:
                entry[key] = stand_in(folder, entry[key], entry.get("columns", {}))
    return config


def save_config(folder, name, config):
    (folder / name).write_text(yaml.safe_dump(with_stand_ins(folder, config)))
    return name


def config_files(arguments):
    if "--configfile" not in arguments:
        return []
    after = arguments[arguments.index("--configfile") + 1 :]
    return list(takewhile(lambda word: not word.startswith("-"), after))


def dry_run(folder, arguments):
    """Plan with one seed and one shard, since the papers' studies have thousands of jobs."""
    files = config_files(arguments)
    small = save_config(folder, "fewer-jobs.yaml", {"seeds": [1], "shards": 1})
    if files:
        end = arguments.index("--configfile") + 1 + len(files)
        arguments = [*arguments[:end], small, *arguments[end:]]
    else:
        arguments = [*arguments, "--configfile", small]
    if not (folder / "Snakefile").exists():
        arguments += ["--snakefile", ROOT / "Snakefile"]
    done = forked.snakemake(folder, [*arguments, "--dry-run", "--quiet", "rules"])
    assert not done.status, done.printed[-6000:]

"""Saying which changed setting replaces how many trained models, or which tables."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from extsum.workflow.supervision.records import JobRecord

# Levels of a key that the config does not have.
INNER = {"task", "options", "encoder", "extractor", "embeddings"}
# A key's names for what the config calls otherwise.
RENAMED = {"paths": "path", "downloads": "download"}
# They follow from other settings, and are named only if nothing else explains a change.
DERIVED = {
    "labels": "the oracle",
    "validation": "the protocol",
    "drop_stopwords": "the protocol",
    "objective": "the oracle",
    "limits": "the oracle",
    "model.learned": "the embeddings",
    "model.random_size": "the embeddings",
}
UNEXPLAINED = "A job is forced, or an input is made again"


def _differences(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[Any, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in sorted(old.keys() | new.keys()):
            yield from _differences(old.get(name), new.get(name), (*path, name))
    elif old != new:
        yield path, old, new


def _spelt(path: list[str]) -> str:
    name = ".".join([part for part in path[:-1] if part not in INNER] + path[-1:])
    for ours, theirs in RENAMED.items():
        if name == ours or name.startswith(f"{ours}."):
            return theirs + name.removeprefix(ours)
    return name


def causes(old_key: str, new_key: str) -> frozenset[str]:
    """Tell in the config's words how two keys of a job differ."""
    old, new = json.loads(old_key), json.loads(new_key)
    named, derived = set(), set()
    for (section, *path), before, after in _differences(old, new) if old else ():
        values = f"from {json.dumps(before)} to {json.dumps(after)}"
        if section == "settings":
            name = _spelt(path)
            if part := DERIVED.get(name) or DERIVED.get(name.partition(".")[0]):
                derived.add(f"The settings of {part} changed")
            else:
                named.add(f"`{name}` changed {values}")
        elif section == "sources":
            named.add(f"The files of `{_spelt(path[:1])}` changed")
        elif section == "code":
            (named if before and after else derived).add(f"extsum's code for {path[0]} changed")
        elif section == "versions" and before and after:
            named.add(f"{path[0]} changed from {before} to {after}")
    return frozenset(named or derived)


def replaced_models(dag: Any, records: Mapping[Any, JobRecord]) -> Iterator[str]:
    @cache
    def reasons(job: Any) -> frozenset[str]:
        direct = causes(records[job].key, job.params.key) if job in records else frozenset()
        return direct.union(
            *(reasons(one) for one in dag.job_dependencies(job) if dag.needrun(one))
        )

    counts = Counter(
        reason
        for job in dag.needrun_jobs()
        if job.rule.name == "train" and Path(job.output.weights).exists()
        for reason in reasons(job) or [UNEXPLAINED]
    )
    for reason, count in sorted(counts.items()):
        yield f"{reason}, which replaces {count} trained model{'s' * (count != 1)}."


def dropped_corpora(dag: Any, records: Mapping[Any, JobRecord]) -> Iterator[str]:
    """Most often the user left out `--configfile`, and is about to run the default study."""

    def corpora(key: str) -> set[str]:
        return {
            one["evaluations"][0]["view"]["corpus"]
            for one in json.loads(key).get("settings", {}).get("comparisons", [])
        }

    dropped = {
        name
        for job in dag.needrun_jobs()
        if job.rule.name in ("table", "report") and job in records
        for name in corpora(records[job].key) - corpora(job.params.key)
    }
    if dropped:
        yield (
            f"This run replaces tables that hold {', '.join(sorted(dropped))} with ones that do "
            "not. Trained models stay. Is a `--configfile` missing?"
        )

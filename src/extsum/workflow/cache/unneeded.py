"""What `extsum clean` removes: files that extsum made, and that a config no longer needs."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from extsum.common.errors import InputError
from extsum.common.files import remove
from extsum.workflow.cache.addresses import recipe_in, recipe_of
from extsum.workflow.cache.entries import RunCache
from extsum.workflow.cache.outlook import look_ahead
from extsum.workflow.plan import Plan
from extsum.workflow.records import Records
from extsum.workflow.supervision.staleness import Staleness


class Unneeded(NamedTuple):
    title: str
    number: int
    paths: list[Path]


def find_unneeded(plan: Plan) -> list[Unneeded]:
    """The config needs what the targets `all` and `exports` read or make."""
    _refuse_another_study(plan)
    jobs, staleness = plan.jobs(plan.target("all") + plan.target("exports")), Staleness(plan)
    cache = RunCache(plan.root, plan.checksums)
    entries = {
        job.name: one.entry for job in jobs if (one := staleness.record(job.name)) and one.entry
    }
    standing = {job.name: entries[job.name] for job in jobs if staleness.is_fresh(job)}
    outlooks = look_ahead(jobs, standing, cache)
    addresses = {entry.address for entry in entries.values()}
    addresses |= {one.entry.address if one.entry else one.address for one in outlooks.values()}
    # A job whose inputs are still to be made may turn out to need any entry of its recipe.
    unsure = [job for job in jobs if not outlooks[job.name].address]
    recipes = {recipe_of(job, frozen) for job in unsure for frozen in (False, True)}
    for alias in cache.folder.glob("*/*.json"):
        if recipe_in(name := _address(alias)) in recipes:
            addresses.add(cache.follow(name))

    def is_needed(address: str) -> bool:
        return address in addresses or recipe_in(address) in recipes

    found: dict[str, list[list[Path]]] = defaultdict(list)
    for name, paths in _outputs(plan, {job.name for job in jobs}):
        found[f"outputs of `{name.partition('/')[0]}` jobs"].append(paths)
    for path in sorted(cache.folder.glob("*/*")):
        if path.is_dir() and not is_needed(_address(path)):
            found[f"cached results of `{path.parent.name}` jobs"].append([path])
        elif path.suffix == ".json" and not is_needed(cache.follow(_address(path))):
            found["pointers to those"].append([path])
    for path in sorted(Path(plan.root, "checkpoints").rglob("*.safetensors")):
        if not is_needed(_address(path)):
            found["checkpoints"].append([path])
    for path in sorted(Path(plan.root, "replaced").glob("*")):
        found["folders in replaced/, which may hold an earlier release's models"].append([path])
    return [Unneeded(title, len(items), list(chain(*items))) for title, items in found.items()]


def _address(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def _outputs(plan: Plan, needed: set[str]) -> Iterator[tuple[str, list[Path]]]:
    """A file that was edited by hand is the user's, and stays."""
    records = Records(plan.root)
    for name in records.names():
        if name not in needed and (record := records.read(name)):
            files = record.files(plan.root)
            paths = [path for _, path, one in files if plan.checksums.matches(path, one.sha256)]
            yield name, [*paths, Path(plan.root, "logs", f"{name}.log"), records.path(name)]


def _refuse_another_study(plan: Plan) -> None:
    for path in sorted(Path(plan.root, "manifests").glob("*.json"))[-1:]:
        with suppress(json.JSONDecodeError, UnicodeError, KeyError):
            last = json.loads(path.read_bytes())["config"]["corpora"]
            if others := sorted(last.keys() - plan.study.corpora.keys()):
                raise InputError(
                    f"the last run in {plan.root} had {', '.join(others)}, and this config does "
                    "not. Give the same --configfile as to snakemake, or run this config first."
                )


def freed_bytes(groups: Iterable[Unneeded]) -> int:
    """A file with two names frees its space only if both go."""
    paths = (path for group in groups for path in group.paths)
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    names = Counter((one.st_ino, one.st_nlink, one.st_size) for one in map(Path.lstat, files))
    return sum(size for (_, links, size), count in names.items() if count >= links)


def delete(groups: Iterable[Unneeded], results: str) -> None:
    """Call this only while no job runs."""
    paths = [path for group in groups for path in group.paths]
    for path in (*paths, *Path(results, "cache").glob("*/*.lock")):
        remove(path)
        with suppress(OSError):  # at the first folder that holds something else
            for folder in path.relative_to(results).parents[:-1]:
                Path(results, folder).rmdir()

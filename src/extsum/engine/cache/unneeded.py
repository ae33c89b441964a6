"""What `extsum clean` removes: files that extsum made, and that a config no longer needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from extsum.engine.cache.addresses import HALF, prefix_in, prefix_of
from extsum.engine.cache.entries import RunCache
from extsum.engine.cache.expected import look_ahead
from extsum.engine.plan import Plan
from extsum.engine.records import Records
from extsum.engine.supervision.staleness import Staleness
from extsum.io.files import remove

# A file with any other name is the user's, even in these folders.
_OF_ADDRESS = re.compile(rf"\.?[0-9a-f]{{{HALF}}}-[0-9a-f]{{{HALF}}}(\..*)?")
_OF_MOMENT = re.compile(r"\d{8}T\d{6}Z-\d+")


class Unneeded(NamedTuple):
    title: str
    number: int
    paths: list[Path]


def find_unneeded(plan: Plan, targets: Iterable[str]) -> list[Unneeded]:
    staleness = Staleness(plan)
    jobs = plan.jobs(file for target in targets for file in plan.target(target))
    cache = RunCache(plan.root, plan.checksums)
    records = {job.name: staleness.record(job.name) for job in jobs}
    entries = {name: record.entry for name, record in records.items() if record and record.entry}
    standing = {job.name: entries[job.name] for job in jobs if staleness.is_fresh(job)}
    expected = look_ahead(jobs, standing, cache)
    addresses = {entry.address for entry in entries.values()}
    addresses |= {entry.address if entry else address for address, entry in expected.values()}
    # A job whose inputs are still to be made may turn out to need any entry with its prefix.
    unsure = [job for job in jobs if not expected[job.name].address]
    prefixes = {prefix_of(job, frozen) for job in unsure for frozen in (False, True)}
    for alias in cache.folder.glob("*/*.json"):
        if prefix_in(name := _address(alias)) in prefixes:
            addresses.add(cache.follow(name))

    def is_needed(address: str) -> bool:
        return address in addresses or prefix_in(address) in prefixes

    found: dict[str, list[list[Path]]] = defaultdict(list)
    for name, paths in _outputs(plan, {job.name for job in jobs}):
        found[f"outputs of `{name.partition('/')[0]}` jobs"].append(paths)
    for path in _named(cache.folder, "*/*", _OF_ADDRESS):
        if path.is_dir() and not is_needed(_address(path)):
            found[f"cached results of `{path.parent.name}` jobs"].append([path])
        elif path.suffix == ".json" and not is_needed(cache.follow(_address(path))):
            found["files that point to such cached results"].append([path])
    for path in _named(Path(plan.root, "checkpoints"), "*/*.safetensors", _OF_ADDRESS):
        if not is_needed(_address(path)):
            found["checkpoints"].append([path])
    for path in _named(Path(plan.root, "replaced"), "*", _OF_MOMENT):
        found["folders in replaced/, which may hold an earlier release's results"].append([path])
    return [Unneeded(title, len(items), list(chain(*items))) for title, items in found.items()]


def _named(folder: Path, pattern: str, name: re.Pattern[str]) -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if name.fullmatch(path.name))


def _address(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def _outputs(plan: Plan, needed: set[str]) -> Iterator[tuple[str, list[Path]]]:
    """A file that was edited by hand is the user's, and stays."""
    records = Records(plan.root)
    for name in records.names():
        if name not in needed and (record := records.read(name)):
            files = record.files(plan.root)
            paths = [path for _, path, file in files if plan.checksums.matches(path, file.sha256)]
            yield name, [*paths, Path(plan.root, "logs", f"{name}.log"), records.path(name)]


def freed_bytes(groups: Iterable[Unneeded]) -> int:
    """A file with two names frees its space only if both go."""
    paths = (path for group in groups for path in group.paths)
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    names = Counter((stat.st_ino, stat.st_nlink, stat.st_size) for stat in map(Path.lstat, files))
    return sum(size for (_, links, size), count in names.items() if count >= links)


def delete(groups: Iterable[Unneeded], results: str) -> None:
    """Call this only while no job runs."""
    paths = [path for group in groups for path in group.paths]
    for path in (*paths, *_named(Path(results, "cache"), "*/*.lock", _OF_ADDRESS)):
        remove(path)
        with suppress(OSError):  # at the first folder that holds something else
            for folder in path.relative_to(results).parents[:-1]:
                Path(results, folder).rmdir()

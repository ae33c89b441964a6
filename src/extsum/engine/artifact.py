"""A kind of file that a stage makes, and one file of that kind."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(frozen=True)
class Artifact:
    pattern: str  # with Snakemake's wildcards
    endings: tuple[str, ...] = ()  # if it is saved in several formats; stages read the first
    is_folder: bool = False  # Snakemake is not told of it, as it would delete users' files there

    @cached_property
    def patterns(self) -> list[str]:
        return [f"{self.pattern}.{ending}" for ending in self.endings] or [self.pattern]

    def at(self, **wildcards: object) -> "File":
        return File(self, {name: str(value) for name, value in wildcards.items()})

    def shards(self, count: int, **wildcards: object) -> list["File"]:
        return [self.at(**wildcards, shard=shard) for shard in range(count)]


class File(NamedTuple):
    artifact: Artifact
    wildcards: dict[str, str]

    @property
    def path(self) -> str:
        """Below the results."""
        return self.artifact.patterns[0].format_map(self.wildcards)

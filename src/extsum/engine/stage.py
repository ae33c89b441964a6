"""A stage's declaration: its function, its outputs, and what each of its jobs needs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

from extsum.engine.artifact import Artifact
from extsum.engine.work import Work
from extsum.study.family import families

Planner = Callable[..., Work]  # of the study and the wildcards
FOLDERS_WITH_STAGES = (
    "analysis", "corpora", "families", "metrics", "nn", "oracles", "probes", "report.pages",
    "report.tables",
)  # fmt: skip
# NLTK imports these if it can. They take a second, and fail where torch is skipped.
NLTK_EXTRAS = ("scipy.stats", "sklearn")


@dataclass(frozen=True)
class Stage:
    name: str  # also that of its rule
    function: str  # as `module:name`
    outputs: Mapping[str, Artifact]  # by the function's arguments
    plan: Planner
    libraries: tuple[str, ...]  # those whose version shapes its result
    reads_words: bool  # so do the libraries that find, stem and drop the words of its corpus
    fetches: bool  # it only downloads, so no change of code repeats it, and it is not cached
    resumes: bool  # its function takes the path of a `checkpoint`
    by_seed: bool  # its one output has rows for each of its `seeds`, which are cached apart
    skipped_imports: tuple[str, ...]  # optional ones on which a library would spend seconds

    @cached_property
    def job_name(self) -> str:
        """The pattern of its jobs' names, such as `train/{corpus}/{system}/{seed}`."""
        pattern = next((artifact.pattern for artifact in self.outputs.values()), "")
        return "/".join([self.name, *re.findall(r"\{[^/]*\}", pattern)])


def stage(
    function: str,
    /,
    *,
    libraries: tuple[str, ...] = (),
    reads_words: bool = False,
    fetches: bool = False,
    resumes: bool = False,
    by_seed: bool = False,
    skipped_imports: tuple[str, ...] = (),
    **outputs: Artifact,
) -> Callable[[Planner], Stage]:
    """Declare a stage, on the function that says what one of its jobs needs."""

    def declare(plan: Planner) -> Stage:
        return Stage(
            plan.__name__,
            function,
            outputs,
            plan,
            libraries,
            reads_words,
            fetches,
            resumes,
            by_seed,
            skipped_imports,
        )

    return declare


@cache
def all_stages() -> dict[str, Stage]:
    modules = [f"extsum.{folder}.stages" for folder in FOLDERS_WITH_STAGES]
    modules += [family.stages for family in families().values() if family.stages]
    values = (value for module in modules for value in vars(import_module(module)).values())
    return {value.name: value for value in values if isinstance(value, Stage)}

"""A stage's declaration: its function, its outputs, and what each of its jobs needs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from extsum.engine.artifact import Artifact
from extsum.engine.work import Work

PACKAGE = Path(__file__).parents[1]
# NLTK imports these if it can. They take a second, and fail where torch is skipped.
NLTK_EXTRAS = ("scipy.stats", "sklearn")


class Estimate(NamedTuple):
    """The MB or the minutes that a job asks for. They double with each further attempt."""

    fixed: float
    per_input_mb: float = 0
    of: tuple[Artifact, ...] = ()  # the inputs that count, if not all do


class Pace(NamedTuple):
    """A first guess at a job's seconds, which `machine_slowness` scales. MB are the data set's."""

    fixed: float
    per_mb: float = 0
    per_mb_and_factor: float = 0  # times the `time_factor` of the job's cost


USUAL_MEMORY, USUAL_MINUTES, USUAL_PACE = Estimate(500, 1), Estimate(10, 0.02), Pace(0.3, 0.1)


@dataclass(frozen=True)
class Stage:
    plan: Callable[..., Work]  # of the study and the wildcards
    function: str  # as `module:name`
    outputs: Mapping[str, Artifact]  # by the function's arguments
    memory: Estimate = USUAL_MEMORY
    minutes: Estimate = USUAL_MINUTES
    pace: Pace = USUAL_PACE
    may_use_gpu: bool = False
    lends_gpu: bool = False  # other stages take the GPU that a profile gives to this one
    libraries: tuple[str, ...] = ()  # those whose version shapes its result
    fetches: bool = False  # it asks the outside: no change of code repeats it, and it is not cached
    resumes: bool = False  # its function takes the path of a `checkpoint`
    by_seed: bool = False  # its one output has rows for each of its `seeds`, which are cached apart
    announces: bool = False  # a run makes it first, and shows its one output, a text, at once
    skipped_imports: tuple[str, ...] = ()  # optional ones on which a library would spend seconds

    @property
    def name(self) -> str:
        """Also that of its rule."""
        return self.plan.__name__

    @cached_property
    def job_name(self) -> str:
        """The pattern of its jobs' names: its own name, and then the wildcards."""
        pattern = next((artifact.pattern for artifact in self.outputs.values()), "")
        return "/".join([self.name, *re.findall(r"\{[^/]*\}", pattern)])

    def patterns(self, results: str) -> dict[str, str | list[str]]:
        """Return those of its outputs by argument, with a list for one in several formats."""
        found: dict[str, str | list[str]] = {}
        for argument, artifact in self.outputs.items():
            paths = [f"{results}/{pattern}" for pattern in artifact.patterns]
            found[argument] = paths if artifact.endings else paths[0]
        return found


def stage(function: str, /, **given: Any) -> Callable[[Callable[..., Work]], Stage]:
    """Declare a stage, on the function that says what one of its jobs needs.

    An `Artifact` is an output, by the argument that takes it. The others are fields of `Stage`.
    """
    outputs = {name: value for name, value in given.items() if isinstance(value, Artifact)}
    others = {name: value for name, value in given.items() if name not in outputs}
    return lambda plan: Stage(plan, function, outputs, **others)


@cache
def all_stages() -> dict[str, Stage]:
    """Return those that any `stages.py` of the package declares."""
    folders = sorted(path.parent.relative_to(PACKAGE) for path in PACKAGE.rglob("stages.py"))
    modules = (import_module(".".join(["extsum", *folder.parts, "stages"])) for folder in folders)
    values = (value for module in modules for value in vars(module).values())
    return {value.name: value for value in values if isinstance(value, Stage)}

"""What one job needs. A stage or a family says so, and the workflow makes a job of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from extsum.engine.gpus import default_device

CUDA_MB = 2500


class Cost(NamedTuple):
    """How a job differs from the estimates in its rule."""

    more_memory_mb: float = 0
    time_factor: float = 1  # on the time that grows with the input
    likely_share: float = 1  # of that time, if the job may end early. A limit allows for all of it
    estimator: str = ""  # as `module:name`, a function of `figures` and input `paths` that adds MB
    figures: Mapping[str, float] = {}
    uses_gpu: bool = False  # if it finds one
    less_memory: str = ""  # a sentence that says which setting to lower
    most_documents: int = 0  # that it reads of its data set, if it has a limit

    def covering(self, other: "Cost") -> "Cost":
        """Return a cost that is enough for either of two jobs of one kind."""
        names = {**self.figures, **other.figures}
        figures = {name: max(cost.figures.get(name, 0) for cost in (self, other)) for name in names}
        return self._replace(
            more_memory_mb=max(self.more_memory_mb, other.more_memory_mb),
            time_factor=max(self.time_factor, other.time_factor),
            figures=figures,
        )

    def on(self, device: str) -> "Cost":
        """A GPU gets a CPU's time. No gain is measured, and a loop of small steps may have none."""
        if device == "cpu":
            return self
        return self._replace(more_memory_mb=self.more_memory_mb + CUDA_MB, uses_gpu=True)


@dataclass(frozen=True)
class Work:
    """The keys of the first four fields are the arguments of the stage's function.

    Settings may be dataclasses, NamedTuples and enums, and inputs may lie in NamedTuples. The
    function gets them as the types that its parameters are annotated with.
    """

    inputs: Mapping[str, object] = field(default_factory=dict)  # Files, alone or in lists and dicts
    settings: Mapping[str, object] = field(default_factory=dict)
    sources: Mapping[str, object] = field(default_factory=dict)  # Sources, alone or in dicts
    options: Mapping[str, object] = field(default_factory=dict)  # they shape no result: the device
    function: str = ""  # as `module:name`, in place of the stage's
    code: tuple[str, ...] = ()  # further modules that it loads by name
    libraries: tuple[str, ...] = ()  # further ones whose version shapes the result
    # By a module with tables, the entries that it uses, in place of those that its settings name.
    entries: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    cost: Cost = field(default_factory=Cost)
    threads: int = 1
    calls_service: bool = False  # it calls a model from outside, which may cost money
    notes: Mapping[str, object] = field(
        default_factory=dict
    )  # for metadata, which later jobs inherit
    waits_for: tuple[Any, ...] = ()  # Files of checks that must pass first, and never make it stale


class DeviceSettings(Protocol):
    @property
    def device(self) -> str | None: ...

    @property
    def jobs_per_gpu(self) -> int: ...


def on_device(work: Work, config: DeviceSettings, is_large: bool = False) -> Work:
    """Give a job's function its `device` and `jobs_per_gpu`. A large model needs a GPU most."""
    device = config.device or default_device(is_large)
    options = {**work.options, "device": device, "jobs_per_gpu": config.jobs_per_gpu}
    return replace(work, options=options, cost=work.cost.on(device))


def with_given_gpu(work: Work) -> Work:
    """A job that has a device and would stay on the CPU uses the GPU that its rule is given."""
    if work.options.get("device") != "cpu":
        return work
    return replace(work, options={**work.options, "device": "auto"}, cost=work.cost.on("auto"))

"""Extractive summarisation research: probes, ROUGE, oracle labels and trained summarisers.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extsum.api.compare import compare
    from extsum.api.label import label
    from extsum.api.load import StudyResults, load
    from extsum.api.probe import ProbeResult, probe
    from extsum.api.score import Scores, score
    from extsum.api.summarizer import Summarizer, Summary
    from extsum.errors import InputError
    from extsum.metrics.function import FunctionMetric
    from extsum.oracles.search import Label
    from extsum.probes.alignment import align

__version__ = "0.2.0"
__all__ = [
    "FunctionMetric",
    "InputError",
    "Label",
    "ProbeResult",
    "Scores",
    "StudyResults",
    "Summarizer",
    "Summary",
    "align",
    "compare",
    "label",
    "load",
    "probe",
    "score",
]

# Imported on first use, so that the Snakefile and `extsum --help` start quickly.
_HOMES = {
    "FunctionMetric": "extsum.metrics.function",
    "InputError": "extsum.errors",
    "Label": "extsum.oracles.search",
    "ProbeResult": "extsum.api.probe",
    "Scores": "extsum.api.score",
    "StudyResults": "extsum.api.load",
    "Summarizer": "extsum.api.summarizer",
    "Summary": "extsum.api.summarizer",
    "align": "extsum.probes.alignment",
    "compare": "extsum.api.compare",
    "label": "extsum.api.label",
    "load": "extsum.api.load",
    "probe": "extsum.api.probe",
    "score": "extsum.api.score",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'extsum' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

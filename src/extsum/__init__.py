"""Extractive summarisation research: probes, ROUGE, oracle labels and trained summarisers.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extsum.common.errors import InputError
    from extsum.inference.summarizer import Summarizer, Summary
    from extsum.metrics.function import FunctionMetric
    from extsum.metrics.pairs import Scores, score
    from extsum.notebook.comparing import compare
    from extsum.notebook.study import StudyResults, load
    from extsum.oracles.search import Label
    from extsum.oracles.texts import label
    from extsum.probes.alignment import align
    from extsum.report.probing import ProbeResult, probe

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
    "InputError": "extsum.common.errors",
    "Label": "extsum.oracles.search",
    "ProbeResult": "extsum.report.probing",
    "Scores": "extsum.metrics.pairs",
    "StudyResults": "extsum.notebook.study",
    "Summarizer": "extsum.inference.summarizer",
    "Summary": "extsum.inference.summarizer",
    "align": "extsum.probes.alignment",
    "compare": "extsum.notebook.comparing",
    "label": "extsum.oracles.texts",
    "load": "extsum.notebook.study",
    "probe": "extsum.report.probing",
    "score": "extsum.metrics.pairs",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'extsum' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

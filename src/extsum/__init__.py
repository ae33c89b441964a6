"""Extractive summarisation research: probes, ROUGE, oracle labels and trained summarisers.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extsum.api.compare import compare as compare
    from extsum.api.label import label as label
    from extsum.api.load import StudyResults as StudyResults
    from extsum.api.load import load as load
    from extsum.api.probe import ProbeResult as ProbeResult
    from extsum.api.probe import probe as probe
    from extsum.api.score import Scores as Scores
    from extsum.api.score import score as score
    from extsum.api.summarizer import Summarizer as Summarizer
    from extsum.api.summarizer import Summary as Summary
    from extsum.errors import InputError as InputError
    from extsum.metrics.function import FunctionMetric as FunctionMetric
    from extsum.oracles.search import Label as Label
    from extsum.probes.alignment import align as align
    from extsum.text.document import Document as Document

__version__ = "0.3.0"

# Imported on first use, so that the Snakefile and `extsum --help` start quickly. The package
# lazy-loader would do this, but a bare GPU image lacks it, and training imports this file.
_HOMES = {
    "Document": "extsum.text.document",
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
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'extsum' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

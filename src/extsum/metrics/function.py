"""A user's function as a metric."""

import math
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter, signature
from typing import Any

from extsum.errors import InputError
from extsum.metrics.interface import Better, Metric, MetricColumn, MetricInput

OFFERED = ("references", "source", "language")


class FunctionMetric(Metric):
    """A function from a summary to a number.

    Beside the summary it gets whichever of `references` (a list), `source` and `language` it has a
    parameter for. Texts are strings. `better` is "higher", "lower" or None, and `scale` turns its
    values into points: 100 if they run from 0 to 1.
    """

    seconds_per_summary = 0.1

    def __init__(
        self,
        function: Callable[..., float],
        name: str = "",
        better: Better | None = "higher",
        scale: float | None = None,
        code: str = "",
    ) -> None:
        if better not in ("higher", "lower", None):
            raise InputError(f'better must be "higher", "lower" or None, not {better!r}')
        self._name = name or getattr(function, "__name__", "own").strip("<>")
        self._function, self._code = function, code
        self.columns = (MetricColumn(self._name, self._name, better, scale),)
        self._wanted = list(self._parameters())
        self.reads_references, self.reads_source = (name in self._wanted for name in OFFERED[:2])

    def _parameters(self) -> Iterator[str]:
        for parameter in list(signature(self._function).parameters.values())[1:]:
            if parameter.name in OFFERED:
                yield parameter.name
            elif (kind := parameter.kind) == Parameter.VAR_KEYWORD:
                yield from OFFERED
            elif parameter.default is Parameter.empty and kind != Parameter.VAR_POSITIONAL:
                raise InputError(
                    f"the metric {self._name} has a parameter {parameter.name!r}. After the "
                    f"summary, a metric can take {', '.join(OFFERED)}."
                )

    def settings(self, language: str) -> dict[str, object]:
        return {"impl": self._name} | ({"code": self._code} if self._code else {})

    def score(self, summaries: Sequence[MetricInput], language: str) -> list[list[float]]:
        return [[self._value(item, language)] for item in summaries]

    def _value(self, item: MetricInput, language: str) -> float:
        offered = {
            "references": [" ".join(text) for text in item.references],
            "source": " ".join(item.source),
            "language": language,
        }
        arguments = {name: offered[name] for name in self._wanted}
        try:
            value: Any = self._function(" ".join(item.summary), **arguments)
        except Exception as error:
            raise InputError(
                f"the metric {self._name} failed on the document {item.id!r}: {error!r}"
            ) from error
        try:
            if math.isfinite(value):
                return float(value)
        except (TypeError, ValueError):
            pass
        raise InputError(
            f"the metric {self._name} must return a finite number, and for the document "
            f"{item.id!r} it gave {str(value)[:60]!r}"
        )

"""BERTScore (Zhang et al. 2020), as its authors' package computes it by default."""

from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from extsum.errors import InputError
from extsum.metrics.interface import Metric, MetricColumn, MetricInput

MODELS = {
    "en": "FacebookAI/roberta-large",
    "tr": "dbmdz/bert-base-turkish-cased",
    "zh": "google-bert/bert-base-chinese",
}
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
# The layers that its authors chose on WMT16.
LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "distilroberta-base": 5,
    "bert-base-uncased": 9,
    "bert-base-chinese": 8,
    "bert-base-multilingual-cased": 9,
    "bert-base-turkish-cased": 10,
    "distilbert-base-uncased": 5,
    "distilbert-base-multilingual-cased": 5,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}
COSINES = (-100.0, 100.0)  # in points
PAIRS_AT_ONCE = 256  # their vectors are held in memory


class BertScore(Metric):
    columns = (
        MetricColumn("bertscore_r", "BERTScore recall", limits=COSINES, with_length=1),
        MetricColumn("bertscore_p", "BERTScore precision", limits=COSINES, with_length=-1),
        MetricColumn("bertscore_f", "BERTScore F1", limits=COSINES),
    )
    libraries = ("torch", "transformers")
    seconds_per_summary = 1

    def __init__(self, model: str | None = None, layer: int | str | None = None) -> None:
        if not find_spec("transformers"):
            raise InputError("bertscore needs `pip install 'extsum[bertscore]'`")
        if layer is not None and not (str(layer).isdecimal() and int(layer) > 0):
            raise InputError(f"bertscore: `layer` counts from 1, and is {layer!r}")
        if model and layer is None and Path(model).name not in LAYERS:
            raise InputError(
                f"bertscore: give the `layer` of {model}. It is known only for {', '.join(LAYERS)}."
            )
        self._model, self._layer = model, int(layer or 0)

    def model(self, language: str) -> str:
        return self._model or MODELS.get(language, MULTILINGUAL)

    def layer(self, language: str) -> int:
        return self._layer or LAYERS[Path(self.model(language)).name]

    def settings(self, language: str) -> dict[str, object]:
        return {
            "impl": "bertscore",
            "layer": self.layer(language),
            "idf": "no",
            "rescaled": "no",
            "refs": "best",
            "transformers": version("transformers"),
        }

    def load(self, language: str, folder: Path, device: str) -> None:
        from extsum.metrics.token_vectors import TokenEncoder

        try:
            self._encoder = TokenEncoder(folder, self.layer(language), device)
        except (OSError, ValueError) as error:
            raise InputError(f"bertscore cannot use {self.model(language)}: {error}") from error

    def score(self, summaries: Sequence[MetricInput], language: str) -> list[list[float]]:
        """Against several references, each column takes its best."""
        from extsum.metrics.token_vectors import greedy_matching

        rows = []
        for start in range(0, len(summaries), PAIRS_AT_ONCE):
            texts = [
                [" ".join(text).strip() for text in (item.summary, *item.references)]
                for item in summaries[start : start + PAIRS_AT_ONCE]
            ]
            vectors = self._encoder.encode(text for group in texts for text in group)
            for summary, *references in texts:
                values = (greedy_matching(vectors[summary], vectors[text]) for text in references)
                rows.append(list(map(max, zip(*values, strict=True))))
        return rows

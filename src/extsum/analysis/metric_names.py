"""What findings, tables and plots call a metric."""

from collections.abc import Sequence

from extsum.metrics.interface import MetricColumn, find_column


def metric_name(
    metric: str, signature: str = "", short: bool = False, optional: Sequence[MetricColumn] = ()
) -> str:
    """With its signature, the name says which of several like-named metrics it is."""
    if title := find_column(metric, optional).title:
        return title
    fields = dict(field.partition(":")[::2] for field in signature.split("|"))
    implementation = fields.get("impl", "")
    if metric == "meteor":
        synonyms = " with synonyms" * ("synonym" in fields.get("match", ""))
        if implementation.startswith("nltk"):
            return f"METEOR (NLTK{synonyms})"
        return "METEOR 1.5" if implementation else "METEOR"
    kind, part = metric.removeprefix("rouge").split("_")
    name = (
        f"{'R' if short else 'ROUGE'}-{kind} " + {"r": "recall", "p": "precision", "f": "F1"}[part]
    )
    if implementation.startswith("rouge-score"):
        return f"{name} (rouge-score)"
    return name + " (no stopwords)" * (fields.get("stopwords") == "removed")

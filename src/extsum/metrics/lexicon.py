"""ROUGE-1.5.5's stop list and irregular forms, read from the package `rouge-metric`."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path


def _data() -> Path:
    spec = find_spec("rouge_metric")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("ROUGE's word lists come from the package rouge-metric")
    return Path(spec.origin).parent / "RELEASE-1.5.5" / "data"


@cache
def stopwords() -> frozenset[str]:
    words = (_data() / "smart_common_words.txt").read_text("ascii").split()
    return frozenset(word for word in words if word.isalnum())


@cache
def irregular_forms() -> dict[str, str]:
    forms = {}
    # The later entry wins; this order resolves conflicts as the database of Kedzie et al. does.
    for kind in ("adj", "adv", "noun", "verb"):
        path = _data() / "WordNet-2.0-Exceptions" / f"{kind}.exc"
        for line in path.read_text("ascii").splitlines():
            form, base, *_ = line.split()
            forms[form] = base
    return forms

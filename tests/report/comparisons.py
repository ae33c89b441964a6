"""Comparisons of real systems, for tests that make up their scores."""

from extsum.config.loading import merge
from extsum.study.study import Study


def comparison_of(names, experiment="test", control=None, **changes):
    """A system whose name starts with `llm` is an outside one."""
    section = {"systems": list(names), "control": control}
    config = {
        "run": {"corpora": ["news"]},
        "corpora": {"news": {}},
        "seeds": [1, 2, 3],
        "systems": {name: {"summaries": "x"} for name in names if name.startswith("llm")},
        "experiments": {experiment: section},
    }
    study = Study(merge(config, changes))
    return study.comparisons(study.experiments[experiment], "news")[0]

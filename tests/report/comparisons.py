"""Comparisons of real systems, for tests that make up their scores."""

from extsum.config.loading import merge
from extsum.corpora.document_facts import FACTS
from extsum.io.storage import Output, write_table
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


def write_marks(folder, documents, suspects=(), units=None):
    """`suspects` are those of the first documents."""
    suspects = [*suspects, *[None] * (documents - len(suspects))]
    columns = {
        "split": ["test"] * documents,
        "unit": units or range(documents),
        "suspect": suspects,
        "fold": [None] * documents,
        "validates": [[]] * documents,
    }
    write_table(Output(path := folder / "marks.parquet", {"absent": {}}), FACTS, columns)
    return path

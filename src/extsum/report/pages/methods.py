"""The paragraphs that a paper needs about a study: its data, systems, scores and tests."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

import polars as pl

from extsum import __version__
from extsum.analysis.answers import Answer
from extsum.analysis.metric_names import metric_name
from extsum.analysis.settings import Criteria
from extsum.io.files import write_text
from extsum.io.frames import read_frame
from extsum.io.storage import Output
from extsum.probes.following import LINEAR
from extsum.probes.traits.table import TRAITS
from extsum.report.evidence import Evidence
from extsum.report.pages.bibliography import CITATION, METRIC_SOURCES, bibtex, with_names
from extsum.report.settings import Pairs, ShownCorpus, Values
from extsum.report.tables.latex import latex_text
from extsum.report.tables.markdown import markdown_text
from extsum.report.wording import meaning_of
from extsum.wording import as_code, listed

SPLITS = {"train": "training", "valid": "validation", "test": "test"}
KEPT = {
    "false": "the weights of its best epoch on the validation documents",
    "true": "a moving average of its weights",
}
BOLD_FOLLOWS = {"seeds": "the intervals", "paper": "this test"}
MARKED = re.compile(rf"`([^`]*)`|{CITATION.pattern}")  # a name or a value, or a citation
Form = Callable[[str], str]


def _code(value: str) -> str:
    return _quoted([value])


def _count(values: str) -> str:
    return str(len(values.split(", ")))


def _ending(patience: str) -> str:
    if patience.isdigit():
        return f"once {patience} epochs had brought no better validation score"
    return "at that limit"


# The settings that a paper states, and how. The report lists all the others too.
SENTENCES: dict[str, tuple[str, Form]] = {
    "budget": ("The budget of a summary was {}", str),
    "seeds": ("The number of seeds was {}", _count),
    "seeds under the probes": ("Under the probes, the number of seeds was {}", _count),
    "training labels": ("The training labels were those of the oracle {}", _code),
    "vectors": ("Word vectors came from {}", _code),
    "pretrained": ("The frozen encoder was {}", _code),
    "starts from": ("Fine-tuning started from {}", _code),
    "model.encoder_size": ("The size of a recurrent sentence encoder was {}", str),
    "model.extractor_size": ("The size of an extractor was {}", str),
    "training.epochs": ("A network trained for at most {} epochs", str),
    "training.patience": ("Its training ended {}", _ending),
    "training.average_weights": ("It kept {}", KEPT.__getitem__),
    "training.batch_size": ("The number of documents in a batch was {}", str),
    "training.learning_rate": ("The learning rate was {}", str),
    "finetune.learning_rate": ("That of the pretrained transformer was {}", str),
    "model.dropout": ("Dropout was {}", str),
}


def paragraphs(
    evidence: Evidence,
    shown: Sequence[ShownCorpus],
    answers: Sequence[Answer],
    bold_follows: str,
    asked: Iterable[tuple[str, str]],
) -> list[str]:
    """`shown` has each corpus's settings, and `asked` what live systems say of themselves."""
    sizes = read_frame(evidence.paths.corpora)
    named = (table.with_columns(table=pl.lit(name)) for name, table in evidence.tables.items())
    rows = pl.concat(named, how="diagonal_relaxed")
    shared = _true_everywhere(shown)
    found = [
        f"We ran extsum {__version__}, which builds on a study of content selection "
        f"[@kedzie2018]. {_of_each(pair for corpus in shown for pair in corpus.systems)}",
        _of_each([*shared, *asked]),
        *(" ".join(_corpus(corpus, sizes, rows, shared)) for corpus in shown),
        " ".join(_edits(rows)),
        " ".join(_tests(rows, evidence.criteria, bold_follows)),
        " ".join(text for answer in answers for text in corrections(answer, rows)),
    ]
    return [text.strip() for text in found if text]


def write_methods(files: Sequence[Output], texts: Sequence[str]) -> None:
    """Write them as Markdown and LaTeX, and then the BibTeX of what they cite."""
    write_text(files[0].path, as_markdown(texts))
    write_text(files[1].path, as_latex(texts))
    write_text(files[2].path, bibtex(texts))


def as_markdown(texts: Sequence[str]) -> str:
    forms = markdown_text, lambda code: f"`{code}`", lambda key: with_names(f"[@{key}]")
    return "# Methods\n\n" + "\n\n".join(_converted(text, *forms) for text in texts) + "\n"


def as_latex(texts: Sequence[str]) -> str:
    plain = partial(latex_text, breakable=True)
    forms = plain, lambda code: rf"\texttt{{{plain(code)}}}", lambda key: rf"\cite{{{key}}}"
    body = "\n\n".join(_converted(text, *forms) for text in texts)
    comment = "% Its references are in methods.bib."
    return f"{comment}\n\\begin{{sloppypar}}\n{body}\n\\end{{sloppypar}}\n"


def _converted(text: str, plain: Form, code: Form, cite: Form) -> str:
    parts = MARKED.split(text)  # plain text, then a name or None, then a key or None, and so on
    converted = []
    for words, name, key in zip_longest(parts[::3], parts[1::3], parts[2::3]):
        before, after = " " * words.startswith(" "), " " * words.endswith(" ")
        converted.append(before + plain(words) + after if words.strip() else words)
        converted.append(cite(key) if key else code(name) if name else "")
    return "".join(converted)


def _quoted(names: Sequence[object]) -> str:
    return listed(list(map(as_code, names)))


def glossary(explained: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the names of the systems and of their endings, by what is said of them."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for name, about in explained:
        names[about][name] = None
    endings_last = sorted(names, key=lambda about: next(iter(names[about])).startswith("+"))
    return {about: list(names[about]) for about in endings_last}


def _of_each(explained: Iterable[tuple[str, str]]) -> str:
    return " ".join(
        f"{'Each of ' * (len(names) > 1)}{_quoted(names)} {about}."
        for about, names in glossary(explained).items()
    )


def _true_everywhere(shown: Sequence[ShownCorpus]) -> Pairs:
    """Return the particulars that hold on every corpus that has the system."""
    return [
        pair
        for pair in dict.fromkeys(pair for corpus in shown for pair in corpus.particulars)
        if all(pair in it.particulars or pair[0] not in dict(it.particulars) for it in shown)
    ]


def _corpus(
    shown: ShownCorpus, sizes: pl.DataFrame, rows: pl.DataFrame, said: Pairs
) -> Iterator[str]:
    rows = rows.filter(corpus=shown.corpus)
    counts = sizes.filter(corpus=shown.corpus).select("split", "documents").rows()
    folds = rows["folds"].max()
    parts = [f"{count:,} {SPLITS[split]}" for split, count in counts]
    size = f"{counts[0][1]:,}" if folds else listed(parts)
    yield f"The corpus `{shown.corpus}` has {size} documents."
    if folds:
        yield f"Models were cross-validated in {folds!s} folds."
    scored = listed([SPLITS[split] for split in rows["split"].unique().sort()])
    yield f"Scores are means over the {scored} documents, or as many as a table states."
    yield from _settings(dict(shown.by_system))
    if own := _of_each(pair for pair in shown.particulars if pair not in said):
        yield own
    if chosen := [f"{name}: {value}" for name, value in shown.prepared]:
        yield f"The corpus's own settings were {_quoted(chosen)}."
    yield from _probes(rows.drop_nulls("probe"))
    yield from _metrics(rows.filter(pl.col("signature") != LINEAR))


def _probes(rows: pl.DataFrame) -> Iterator[str]:
    """An experiment that only reads another's answers, as `traits` may, edited nothing."""
    tables = rows.group_by("table", maintain_order=True)
    found = tables.agg(pl.max("documents"), pl.col("probe", "label").unique(maintain_order=True))
    edited = found.drop("table").unique(maintain_order=True).rows()
    for documents, probes, systems in edited:
        if any(
            documents == count and {*probes} < {*others} and {*systems} <= {*asked}
            for count, others, asked in edited
        ):
            continue
        yield (
            f"We edited {documents:,} of the documents with the "
            f"probe{'s' * (len(probes) > 1)} {_quoted(probes)}, and had {_quoted(systems)} "
            "summarise them again without retraining."
        )


def _edits(rows: pl.DataFrame) -> Iterator[str]:
    for probe in rows["probe"].drop_nulls().unique(maintain_order=True):
        if meaning := meaning_of(probe):
            yield f"The probe `{probe}` {meaning}."


def _settings(by_system: Mapping[str, Values]) -> Iterator[str]:
    """Each setting has its values with their systems, and the usual value comes first."""
    for name, (sentence, in_words) in SENTENCES.items():
        if values := by_system.get(name):
            (usual, _), *others = values
            exceptions = [f"{in_words(value)} for {_quoted(systems)}" for value, systems in others]
            aside = f" ({'; '.join(exceptions)})" if exceptions else ""
            yield f"{sentence.format(in_words(usual))}{aside}."


def _metrics(signed: pl.DataFrame) -> Iterator[str]:
    signatures: dict[str, list[str]] = defaultdict(list)
    for (signature,), part in signed.group_by("signature", maintain_order=True):
        metrics = part["metric"].unique(maintain_order=True).to_list()
        keys = {
            key for start, key in METRIC_SOURCES.items() for m in metrics if m.startswith(start)
        }
        name = "ROUGE" if "lin2004" in keys else _named(metrics, str(signature))
        signatures[name + "".join(f" [@{key}]" for key in sorted(keys))].append(str(signature))
    for name, found in signatures.items():
        yield f"{name} has the signature{'s' * (len(found) > 1)} {_quoted(found)}."


def _named(metrics: Sequence[str], signature: str) -> str:
    return metric_name("meteor", signature) if metrics == ["meteor"] else _quoted(metrics)


def corrections(answer: Answer, rows: pl.DataFrame) -> Iterator[str]:
    """Say how many comparisons one corpus's findings and tables are corrected for."""
    counts = sorted(f.difference.comparisons for f in answer.judged if f.difference)
    opening = f"On `{answer.corpus}`, the intervals"
    if counts:
        more = (
            f" Where a system was chosen by its score, or a table has more comparisons, they are "
            f"corrected for those too, and so for up to {counts[-1]}."
        )
        yield (
            f"{opening} of the findings that compare scores are Bonferroni-corrected for the "
            f"number of questions, which is {len(counts)}.{more * (counts[-1] > len(counts))}"
        )
        opening = "Those"
    tested = rows.filter(corpus=answer.corpus).drop_nulls("control")
    for what, part in (
        ("a table's differences", tested.filter(pl.col("probe").is_null())),
        ("the probes' changes and findings", tested.drop_nulls("probe")),
    ):
        by_table = part.group_by("table", maintain_order=True).agg("comparisons").rows()
        if numbers := [f"{_range(counts)} in `{table}`" for table, counts in by_table]:
            yield (
                f"{opening} of {what} are Bonferroni-corrected for the comparisons of their "
                f"experiment: {listed(numbers)}."
            )


def _range(counts: list[int]) -> str:
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def _tests(rows: pl.DataFrame, criteria: Criteria, bold_follows: str) -> Iterator[str]:
    if "follows_slot" in rows["metric"]:
        yield (
            "We measured the shares of a system's picks that position and content decide, on "
            "shuffled documents and within its input limit. For position, we learned the slots "
            "that it favours on four fifths of the documents, and counted its picks in those slots "
            "in the other fifth, from chance at 0 to Lead at 100. For content, we took the square "
            "root of the chance-corrected overlap between its picks in two shuffles, or less if a "
            "third order showed that the same picks recur, and at most what position leaves. The "
            "intervals are widened by Wilson's bound on the share of unseen kinds of documents."
        )
    if "follows_part_slot" in rows["metric"]:
        yield (
            "We put whole parts in random orders, and measured the shares of a system's picks that "
            "their order decides, by the slots that it favours in other documents, and that their "
            "content decides, by the agreement of two orders beyond the parts' lengths and slots."
        )
    if TRAITS[0].metric in rows["metric"]:
        yield (
            "We measured how much more often a sentence of a shuffled document is picked for "
            "having a trait, by regression within documents on the other traits. The references' "
            "sources were measured likewise in unedited text, with their place held fixed too."
        )
    if (rows.drop_nulls("probe").select(pl.col("control") != pl.col("label"))).to_series().any():
        yield (
            "We compared two systems' measures under the probes on the documents and edits that "
            "both had answered. The interval of a difference combines the two measures' own with "
            "their correlation, by the method of variance estimates recovery."
        )
    yield (
        f"Intervals have {criteria.coverage} coverage. They come from Student's t with "
        "Satterthwaite's degrees of freedom, pair systems by document, and account for the "
        "variance between documents and between training seeds."
    )
    if rows["folds"].max():
        yield "Under cross-validation, they allow for shared training documents [@nadeau2003]."
    yield (
        "We call a difference in scores negligible only if its whole interval lies within "
        f"±{criteria.margin:g} points, and an effect if the interval excludes 0 and reaches beyond "
        "that margin."
    )
    yield (
        "The p-values headed “paper” come from approximate randomisation over documents, with up "
        f"to {criteria.trials:,} trials. Bold and daggers follow {BOLD_FOLLOWS[bold_follows]}."
    )

"""The settings of one corpus."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from extsum.config.defaults import PRESETS
from extsum.config.fields import (
    Count,
    Encoding,
    Names,
    Section,
    Share,
    Split,
    Text,
    Whole,
    one_of,
)
from extsum.config.formats import PAPER_CORPORA, READ_AS
from extsum.config.settings import Settings
from extsum.corpora import READERS
from extsum.engine.sources import expand
from extsum.io.downloads.catalogue import DOWNLOADS, HubPlace
from extsum.io.split_names import SPLIT_NAMES
from extsum.text.document import PartKind
from extsum.text.lines import LineBreaks

T = TypeVar("T")

MOST_FOLDS = 20


def _by_split(value: Any) -> Any:
    """A value that names no splits is for all of them."""
    parts = value if isinstance(value, dict) else {"all": value}
    named = {SPLIT_NAMES.get(split, split): part for split, part in parts.items()}
    if not named or len(named) < len(parts) or ("all" in named and len(named) > 1):
        raise ValueError("give each of train, valid and test at most once")
    return named


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _boolean_as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


Several = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
BySplit = Annotated[dict[Literal["all"] | Split, T], BeforeValidator(_by_split)]


class ColumnNames(Section):
    text: Text = "text"
    """The document: a string, or a list of sentences."""
    summary: Text | None = "summary"
    """One reference: a string, or a list of sentences. With null, the corpus can only be probed."""
    references: Text | None = None
    """A list of several references, in place of `summary`."""
    labels: Text | None = None
    """The corpus's [own extract labels](own-corpus.md#your-own-labels), to train on."""
    part_names: Text | None = None
    """A list with the heading, speaker or title of each [part](own-corpus.md#parts)."""
    id: Text | None = "id"
    """Without this column, or with null, ids are the split and the row number."""
    split: Text | None = "split"
    """Holds train, valid or test. Used if it is there; null ignores it."""
    group: Text | None = None
    """Rows with the same value stay in one split."""


class Shares(Section):
    valid: Share = 0.1
    """The share for validation, cut from training if the corpus has no such split."""
    test: Share = 0.1
    """The share for testing, if the corpus has no splits at all."""
    seed: Whole = 0
    """The seed of the hash that assigns documents, and of `sample`."""
    redraw: bool = False
    """Ignore the corpus's own splits, and draw all three. For a part of a corpus."""
    folds: Annotated[Count, Field(ge=2, le=MOST_FOLDS)] | None = None
    """[Cross-validate](experiments.md#folds), in place of `test` and the corpus's own splits."""

    @model_validator(mode="after")
    def _at_most_everything(self) -> Self:
        are_set = {"valid", "test"} <= self.model_fields_set and not self.folds
        if are_set and self.valid + self.test > 1:
            raise ValueError("valid and test add up to more than 1")
        return self


def _named(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


def _hub_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]+(/[\w.-]+)?", name):
        raise ValueError("expected a name such as abisee/cnn_dailymail, and not an address")
    return name


class HubDataset(Section):
    name: Annotated[str, AfterValidator(_hub_name)]
    """Its [name on the hub](own-corpus.md#hugging-face-datasets). `huggingface: NAME` will do."""
    subset: Text | None = None
    """One of its configurations, if it has several."""
    revision: Text | None = None
    """A commit, tag or branch. By default the newest at the first download, which is then kept."""
    partial: bool = False
    """Accept the start of a large dataset, where that is all that the hub has converted."""


class Corpus(Settings):
    format: Annotated[str, AfterValidator(one_of(READERS))] = "table"
    """The reader, which also brings the paper's settings for that corpus."""
    path: BySplit[Several[Text]] | None = None
    """A file, folder, archive or glob; a list of them; or those for `train`, `valid` and `test`."""
    download: Several[Annotated[str, AfterValidator(one_of(DOWNLOADS))]] | None = None
    """What to fetch if there is no `path`: a name, or a list of them."""
    huggingface: Annotated[HubDataset | None, BeforeValidator(_named)] = None
    paper_corpus: Annotated[str, AfterValidator(one_of(PAPER_CORPORA))] | None = None
    """Which of Kedzie et al.'s corpora this is, for their settings and their figures."""
    columns: ColumnNames = ColumnNames()
    encoding: Encoding = "utf-8"
    """Of text files."""
    read_as: Annotated[str, AfterValidator(one_of(READ_AS))] | None = None
    """The ending that a table's name lacks, such as `jsonl` for arXiv's `train.txt`."""
    line_breaks: LineBreaks = "paragraph"
    """What a line break in a text ends. With `paragraph`, wrapped lines are recognised."""
    parts: PartKind | None = None
    """The items of a text's list are [parts](own-corpus.md#parts) of this kind, not sentences."""
    summaries: Several[Text] | None = None
    """The kinds of summary that serve as references, in `ami`, `nyt` and `reddit`."""
    tokenized: bool = False
    """Keep the whitespace-separated tokens. Sentences are still split."""
    min_words: Whole = 0
    """Skip shorter documents."""
    min_summary_words: Whole = 0
    """Skip documents whose references together are shorter."""
    filter: dict[Text, Several[Annotated[str, BeforeValidator(_boolean_as_text)]]] = {}
    """Keep the documents whose column has this value, or one of a list: `{density_bin: mixed}`."""
    sample: BySplit[Count] | None = None
    """How many documents to draw, before splitting; or from `train`, `valid` or `test`."""
    split: Shares = Shares()
    exclude: Annotated[list[Text], BeforeValidator(_listed)] = []
    """Ids of documents to leave out. The others keep their splits, unless there are folds."""
    drop_overlap: bool = True
    """Keep a text and its near copies only in their last split. Off, official splits stay whole."""
    accept: list[
        Literal["misjoined", "swapped", "copied-references", "labels-from-one", "long-sentences"]
    ] = []
    """[Checks](own-corpus.md#what-stops-a-run) to overrule. The report then says so."""
    preset: Annotated[str, AfterValidator(one_of(PRESETS))] | None = None
    """`quick` makes models small, and stops their training once validation levels off."""
    experiments: Annotated[Names, Field(min_length=1)] = [
        "signals",
        "baselines",
        "position",
        "architectures",
    ]
    """What to run on this corpus, unless `run.experiments` is given."""

    @model_validator(mode="after")
    def _sample_fits_folds(self) -> Self:
        if self.split.folds and (self.sample or {}).keys() - {"all"}:
            raise ValueError("with `split.folds` there are no fixed splits: give `sample` a number")
        return self

    @model_validator(mode="after")
    def _dataset_is_a_table(self) -> Self:
        if self.huggingface and self.format != "table":
            raise ValueError(
                "a dataset from `huggingface` is a table: leave out `format`. For a paper's "
                "settings, set `paper_corpus`"
            )
        return self

    @property
    def has_references(self) -> bool:
        return bool(self.columns.summary or self.columns.references or self.columns.labels)

    @property
    def shares(self) -> Shares:
        """Nothing trains on a corpus without references, so by default all of it is for testing."""
        if self.has_references or self.split.model_fields_set & {"valid", "test"}:
            return self.split
        return self.split.model_copy(update={"valid": 0.0, "test": 1.0})

    def given_paths(self) -> list[Path]:
        """Return the files and folders that `path` matches."""
        patterns = (pattern for listed in (self.path or {}).values() for pattern in listed)
        return [path for pattern in patterns for path in expand(pattern)]

    def has_split(self, split: str) -> bool:
        """Tell whether its files give that split, or it is cut from them."""
        given, shares = self.path or {"all": []}, self.shares
        if shares.folds:  # the other two exist only within a fold
            return split == "test"
        if shares.redraw:
            return split == "train" or bool(getattr(shares, split))
        can_be_cut = split == "valid" and "train" in given and bool(shares.valid)
        return "all" in given or split in given or can_be_cut

    @property
    def can_train(self) -> bool:
        if self.split.folds:
            return self.has_references and bool(self.split.valid)
        has_rest = self.shares.test < 1 or "all" not in (self.path or {"all": []})
        return self.has_references and has_rest and all(map(self.has_split, ("train", "valid")))

    @property
    def downloads(self) -> list[str]:
        """What stands in for a missing `path`."""
        if dataset := self.huggingface:
            revision, subset = dataset.revision or "", dataset.subset or ""
            return [HubPlace(dataset.name, revision, subset, dataset.partial).download_name]
        if self.format == "cnndm" and not self.download:
            return [name + "-tokenized" * self.tokenized for name in ("cnn", "dailymail")]
        return self.download or []

"""Sentences and tokens from a spaCy pipeline."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from extsum.common.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class Sentence(NamedTuple):
    text: str
    tokens: list[str]


def load_pipeline(folder: Path, components: Sequence[str]) -> "Language":
    """Load just these components of a saved spaCy pipeline."""
    import spacy

    if not (folder / "config.cfg").is_file():
        raise InputError(f"{folder} is not a spaCy pipeline: it has no config.cfg")
    present = spacy.util.load_config(folder / "config.cfg")["nlp"]["pipeline"]
    if missing := [name for name in components if name not in present]:
        raise InputError(f"the spaCy pipeline in {folder} has no {' or '.join(missing)}")
    nlp = spacy.load(folder, exclude=[name for name in present if name not in components])
    for name in components:
        nlp.enable_pipe(name)
    nlp.max_length = 2**30  # the default limit protects the parser, which is not loaded
    return nlp


class Splitter:
    """Loads spaCy only if the text needs it. Paragraphs must have their whitespace collapsed."""

    def __init__(self, folder: Path, tokenized: bool) -> None:
        self.folder, self.tokenized = folder, tokenized

    @cached_property
    def _nlp(self) -> "Language":
        return load_pipeline(self.folder, ["senter"])

    def _doc(self, text: str) -> "Doc":
        from spacy.tokens import Doc

        return Doc(self._nlp.vocab, text.split(" ")) if self.tokenized else self._nlp.make_doc(text)

    def tokens(self, sentence: str) -> list[str]:
        return sentence.split(" ") if self.tokenized else [t.text for t in self._doc(sentence)]

    def split(self, paragraphs: Sequence[str]) -> Iterator[list[Sentence]]:
        """Yield each paragraph's sentences."""
        if paragraphs:
            for text, doc in zip(
                paragraphs, self._nlp.pipe(map(self._doc, paragraphs)), strict=True
            ):
                yield list(_sentences(text, doc))


def _sentences(text: str, doc: "Doc") -> Iterable[Sentence]:
    words = [token.text for token in doc]
    for span in doc.sents:
        yield Sentence(text[span.start_char : span.end_char], words[span.start : span.end])

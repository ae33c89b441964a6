"""Sentences as word pieces, each between `[CLS]` and `[SEP]`, and the stage `split_pieces`."""

from collections.abc import Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from extsum.corpora.fold_view import Fold
from extsum.errors import InputError
from extsum.io.arrays import array_writer, ragged
from extsum.io.progress import Progress
from extsum.io.storage import Output, read_language, read_metadata
from extsum.nn.training.embed import IDS, split_sizes
from extsum.text.languages.words import count_words, joined


class PieceSplitter:
    def __init__(self, description: Mapping[str, Any], language: str) -> None:
        self._description, self._language = description, language
        self._tokeniser = Tokenizer.from_str(description["tokeniser"])
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        self._tokeniser.encode_special_tokens = True  # a text that says "[SEP]" means the letters

    def arrays(self, sentences: Sequence[Sequence[str]], ablated: np.ndarray) -> dict[str, Any]:
        """`ablated` has a flag for each word."""
        if ablated.any() and not self._description["mask"]:
            raise InputError("this model has no mask or unknown token to ablate words with")
        flags = iter(ablated.tolist())
        pieces = [self._pieces(words, list(islice(flags, len(words)))) for words in sentences]
        return {
            "tokens": np.fromiter(chain.from_iterable(pieces), np.int32),
            "sentence_tokens": np.array(list(map(len, pieces))),
        }

    def _pieces(self, words: Sequence[str], ablated: Sequence[bool]) -> list[int]:
        """An ablated word becomes one mask, so that the number of its pieces is hidden too."""
        first, mask, last = (self._description[name] for name in ("first", "mask", "last"))
        pieces = list(first)
        for is_ablated, pairs in groupby(zip(words, ablated, strict=True), lambda pair: pair[1]):
            run = [word for word, _ in pairs]
            if is_ablated:
                pieces += mask * len(run)
            else:  # some tokenisers tell the start of a word by the space before it
                text = " " + joined(run, self._language)
                pieces += self._tokeniser.encode(text, add_special_tokens=False).ids
        return pieces + last or [0]


def split_pieces(
    *,
    description: Path,
    sentences: list[Path],
    tags: list[Path],
    pieces: Output,
    split: str,
    ablated_tags: list[str],
    fold: int = 0,
    facts: Path | None = None,
) -> None:
    sizes = split_sizes(sentences, split, seen := Fold(fold, facts))
    splitter = PieceSplitter(read_metadata(description), language := read_language(sentences[0]))
    tagged = seen.blocks(tags, ["tags"], split)
    progress = Progress("documents", sum(sizes.values()))
    with array_writer(pieces.noting(sizes=sizes), IDS) as writer:
        for block in seen.blocks(sentences, ["sentences", "tokens"], split):
            texts, document_sentences = ragged(block["sentences"])
            words = ragged(block["tokens"])[0]
            ablated = np.zeros(len(words.flatten()), bool)
            if ablated_tags:
                ablated = np.isin(ragged(next(tagged)["tags"])[0].to_pylist(), ablated_tags)
            writer.append(
                **splitter.arrays(words.to_pylist(), ablated),
                sentence_words=[count_words(text, language) for text in texts.to_pylist()],
                document_sentences=document_sentences,
            )
            progress.advance(len(block))

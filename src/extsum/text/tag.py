"""The `tag` stage: a part of speech for each token of one shard."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from extsum.io.progress import Progress
from extsum.io.storage import Output, block_writer, count_rows, read_blocks
from extsum.text.pipelines import CACHED_WORDS, load_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc

TAGS = pa.schema({"index": pa.int64(), "split": pa.string(), "tags": pa.list_(pa.string())})
BATCH_SENTENCES = 128
RULER = "attribute_ruler"
OWN_ATTRIBUTES = {"ORTH", "TEXT", "LOWER", "IS_SPACE", "TAG", "POS", "DEP"}


def tag(*, sentences: Path, tags: Output, splitter: Path) -> None:
    progress = Progress("documents", count_rows([sentences]))
    tagger = None
    with block_writer(tags, TAGS) as writer:
        for block in read_blocks([sentences], ["index", "split", "tokens"]):
            tagger = tagger or Tagger(splitter)
            writer.write(block.to_pydict() | {"tags": tagger(block["tokens"].to_pylist())})
            progress.advance(len(block))


class Tagger:
    """A morphologizer gives universal tags, and the attribute ruler maps a tagger's to those."""

    def __init__(self, folder: Path) -> None:
        self.nlp = load_pipeline(folder, ["tagger", "morphologizer"], ["tok2vec", RULER])
        from thinc.api import NumpyOps

        # numpy's matrix products are about three times as fast as those that spaCy brings.
        models = (getattr(component, "model", None) for _, component in self.nlp.pipeline)
        for layer in (layer for model in models if model for layer in model.walk()):
            layer.ops = NumpyOps(use_blis=False)
        self._ruler = dict(self.nlp.pipeline).get(RULER)
        self._is_by_token = all(map(_is_by_token, getattr(self._ruler, "patterns", ())))
        self._ruled: dict[tuple[int, ...], str] = {}

    def __call__(self, documents: Sequence[Sequence[list[str]]]) -> list[list[str]]:
        """Return each document's tags, end to end. A sentence is tagged on its own."""
        from spacy.tokens import Doc

        texts = (Doc(self.nlp.vocab, tokens) for document in documents for tokens in document)
        tagged = self.nlp.pipe(texts, batch_size=BATCH_SENTENCES, disable=[RULER])
        tags = map(self._universal_tags, tagged)
        return [list(chain(*islice(tags, len(document)))) for document in documents]

    def _universal_tags(self, sentence: "Doc") -> list[str]:
        """The rules are as slow as the network, so they see only sentences with a new token."""
        tokens = list(map(tuple, sentence.to_array(["ORTH", "TAG", "POS"]).tolist()))
        if self._is_by_token and all(map(self._ruled.__contains__, tokens)):
            return list(map(self._ruled.__getitem__, tokens))
        tags = [token.pos_ for token in (self._ruler(sentence) if self._ruler else sentence)]
        if len(self._ruled) < CACHED_WORDS:
            self._ruled.update(zip(tokens, tags, strict=True))
        return tags


def _is_by_token(rule: Mapping[str, Any]) -> bool:
    """Tell whether a token's own text and tags decide what a rule does to its universal tag."""
    # No parser is loaded, so a pattern that names a dependency never matches.
    live = [p for p in rule["patterns"] if not any(isinstance(t.get("DEP"), str) for t in p)]
    is_own = all(len(p) == 1 and OWN_ATTRIBUTES.issuperset(p[0]) for p in live)
    return is_own or "POS" not in rule["attrs"]

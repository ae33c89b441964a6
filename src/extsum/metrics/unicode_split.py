"""ROUGE's tokens in a language other than English. Each distinct word is taken apart once."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extsum.io.arrays import offsets, spans
from extsum.text.languages.table import LANGUAGES
from extsum.text.languages.tokens import segmented, spaced_tokens


def split_unicode(
    lines: pa.Array, language: str
) -> tuple[pa.Array, np.ndarray, np.ndarray, np.ndarray]:
    """Return the tokens as a dictionary array, and `word`, `line_bounds` and `line_words`."""
    by_line = pc.utf8_split_whitespace(lines)
    distinct, bounds = by_line.flatten().dictionary_encode(), by_line.offsets.to_numpy()
    texts = distinct.dictionary.to_pylist()
    take_apart = _segmented if LANGUAGES[language].segmenter else _spaced
    by_piece, word_in_piece, words = take_apart(texts, language)
    tokens = pa.array(list(chain.from_iterable(by_piece)), pa.string())
    sizes = np.fromiter(map(len, by_piece), np.int64, len(texts))

    which = distinct.indices.to_numpy()
    token_bounds, word_bounds = offsets(sizes[which]), offsets(words[which])
    places = spans(offsets(sizes)[which], sizes[which])
    first_word = word_bounds[:-1] - word_bounds[bounds[:-1]].repeat(np.diff(bounds))
    word = word_in_piece[places] + first_word.repeat(sizes[which])
    return (
        tokens.dictionary_encode().take(places),
        word.astype(np.int32),
        token_bounds[bounds],
        np.diff(word_bounds[bounds]).astype(np.int32),
    )


def _spaced(texts: list[str], language: str) -> tuple[list[list[str]], np.ndarray, np.ndarray]:
    """Return each piece's tokens, the word of each token, and each piece's number of words."""
    by_piece = spaced_tokens(texts, language)
    words = np.fromiter(map(bool, texts), np.int64, len(texts))
    return by_piece, np.zeros(sum(map(len, by_piece)), np.int64), words


def _segmented(texts: list[str], language: str) -> tuple[list[list[str]], np.ndarray, np.ndarray]:
    pieces = [segmented(text, language) for text in texts]
    word_in_piece = np.array([word for piece in pieces for word in piece.word_of_token], np.int64)
    words = np.array([piece.words for piece in pieces], np.int64)
    return [piece.tokens for piece in pieces], word_in_piece, words

"""NeuSum's gain: g_t(i) = r(S_{t-1} ∪ {S_i}) - r(S_{t-1}), with r a ROUGE-N F1."""

from collections.abc import Sequence

import numpy as np

from extsum.jit import kernel
from extsum.metrics.encoding import Lines, encode
from extsum.metrics.kernel import Encoded, matcher, value
from extsum.metrics.protocols import Objective
from extsum.text.languages.table import ENGLISH

NONE = -1  # in place of a pick, after a summary has ended


def encode_reward(
    documents: Sequence[Lines],
    references: Sequence[Sequence[Lines]],
    picks: Sequence[Sequence[int]],
    target: str,
    limit: int,
    language: str = ENGLISH,
) -> Encoded:
    """The target is the `human` summary, or the `oracle`'s picks in order of selection."""
    if target == "oracle":
        references = [
            [[text[i] for i in picked]] for text, picked in zip(documents, picks, strict=True)
        ]
    visible = [text[: limit or None] for text in documents]
    return encode(visible, references, stem=True, drop_stopwords=False, language=language)


@kernel
def _gains(
    text: Encoded, documents: np.ndarray, history: np.ndarray, reward: Objective, out: np.ndarray
) -> None:
    summary = np.empty(history.shape[1], np.int64)
    for row in range(len(documents)):
        match = matcher(text, documents[row], reward.highest, 0)
        chosen = np.zeros(match.sentences, np.bool_)
        before = 0.0
        for t in range(history.shape[1]):
            for sentence in range(match.sentences):
                if not chosen[sentence]:
                    summary[t] = sentence
                    out[row, t, sentence] = value(text, match, summary[: t + 1], reward) - before
            if history[row, t] == NONE:
                break
            summary[t], chosen[history[row, t]] = history[row, t], True
            before = value(text, match, summary[: t + 1], reward)


def rouge_gains(
    text: Encoded, documents: np.ndarray, history: np.ndarray, order: int
) -> np.ndarray:
    """Return document × step × sentence, given the picks as document × step."""
    firsts = text.document_bounds[documents]
    longest = (text.text_bounds[firsts + 1] - text.text_bounds[firsts]).max()
    out = np.zeros((*history.shape, longest), np.float32)
    _gains(text, documents, np.ascontiguousarray(history), Objective(order, order, True), out)
    return out

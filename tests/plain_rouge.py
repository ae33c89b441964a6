"""ROUGE-N in plain Python, to check the kernels against. Only stems and stopwords are shared."""

import re
from collections import Counter

from extsum.metrics import stemmer
from extsum.metrics.lexicon import stopwords


def tokens(lines, *, words=0, stem=False, drop_stopwords=False):
    pieces = " ".join(lines).split()
    found = re.findall("[a-z0-9]+", " ".join(pieces[: words or None]).lower())
    found = [token for token in found if not (drop_stopwords and token in stopwords())]
    return [stemmer.stem(token) if stem else token for token in found]


def ngrams(items, n):
    return Counter(tuple(items[i : i + n]) for i in range(len(items) - n + 1))


def rouge_n(summary, references, n, **settings):
    """Return recall, precision and F1 with pooled references. Texts are lists of sentences."""
    own = ngrams(tokens(summary, **settings), n)
    others = [ngrams(tokens(reference, **settings), n) for reference in references]
    hits = sum((own & other).total() for other in others)
    if not hits:
        return 0.0, 0.0, 0.0
    recall = round(hits / sum(other.total() for other in others), 5)
    precision = round(hits / (own.total() * len(others)), 5)
    return recall, precision, round(precision * recall / (0.5 * precision + 0.5 * recall), 5)


# Few enough words for ties and repeated bigrams, with stopwords, inflections and punctuation.
WORDS = re.findall(r"\S+", "red blue Green cat cats run running child children the of , well-known")


def random_text(rng, most_sentences):
    return [
        " ".join(rng.choices(WORDS, k=rng.randint(1, 9)))
        for _ in range(rng.randint(1, most_sentences))
    ]


def random_references(rng):
    return [random_text(rng, 3) for _ in range(rng.randint(1, 3))]

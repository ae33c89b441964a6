"""Made-up stories that differ from each other as real ones do: each has names of its own."""

import random

from tests.studies import WORDS


def stories(count, seed=0, sentences=20, summary_sentences=2):
    """A summary has its story's names, and none of its sentences."""
    rng = random.Random(seed)

    def sentence(names):
        words = rng.choices(WORDS, k=9) + rng.sample(names, 3)
        return " ".join(rng.sample(words, len(words))).capitalize() + "."

    rows = []
    for number in range(count):
        names = [f"name{rng.randrange(10**6)}" for _ in range(8)]
        text, summary = (
            [sentence(names) for _ in range(n)] for n in (sentences, summary_sentences)
        )
        rows.append(
            {"id": f"s{seed}-{number}", "text": " ".join(text), "summary": " ".join(summary)}
        )
    return rows


def shifted(rows, start=0, column="summary"):
    """As if a line were lost from a file of summaries."""
    values = [row[column] for row in rows]
    values[start:] = values[start + 1 :] + values[start : start + 1]
    return [row | {column: value} for row, value in zip(rows, values, strict=True)]

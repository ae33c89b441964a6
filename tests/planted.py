"""Generated corpora in which it is known what makes a sentence belong to the summary."""

import random

from tests.studies import TINY, Study, write_rows, write_vectors

# fmt: off
KEY_NOUNS = ["doctor", "teacher", "lawyer", "farmer", "pilot", "soldier", "banker", "dancer"]
NOUNS = ["dog", "horse", "rabbit", "tiger", "monkey", "sheep", "lion", "goat"]
OBJECTS = ["table", "window", "bottle", "basket", "ladder", "carpet", "bucket", "mirror"]
VERBS = ["cleaned", "moved", "painted", "carried", "dropped", "pushed", "opened", "touched"]
ADJECTIVES = ["old", "young", "big", "small", "happy", "angry", "tall", "lazy"]
# fmt: on
WORDS = ["the", ".", *KEY_NOUNS, *NOUNS, *OBJECTS, *VERBS, *ADJECTIVES]


def sentence(rng, subjects):
    subject = f"the {rng.choice(ADJECTIVES)} {rng.choice(subjects)}"
    return f"{subject} {rng.choice(VERBS)} the {rng.choice(ADJECTIVES)} {rng.choice(OBJECTS)} ."


def rows(cause, count=400, seed=0):
    """With `position` the summary is the third sentence; with `nouns`, the one about a person."""
    rng = random.Random(seed)
    for _ in range(count):
        text = [sentence(rng, NOUNS) for _ in range(6)]
        best = 2 if cause == "position" else rng.randrange(6)
        if cause == "nouns":
            text[best] = sentence(rng, KEY_NOUNS)
        yield {"text": text, "summary": text[best]}


def planted_study(folder):
    corpora = {
        cause: {"path": str(write_rows(folder / f"{cause}.jsonl", rows(cause))), "tokenized": True}
        for cause in ("position", "nouns")
    }
    config = TINY | {
        "run": {"corpora": list(corpora), "experiments": ["ablation", "shuffle"]},
        "corpora": corpora,
        "seeds": [1, 2, 3],
        "budget": {"words": 8},
        "vectors": str(write_vectors(folder / "vectors.txt", WORDS, 48)),
        "model": {"extractor_size": 24, "mlp_size": 24, "dropout": 0.05},
        "training": {"epochs": 5, "learning_rate": 0.01, "batch_size": 16},
    }
    return Study(folder, config)

"""The layers of settings that lie under a user's own."""

from typing import Any

Layer = dict[str, Any]

PRESETS: dict[str, Layer] = {
    "quick": {
        "seeds": [1, 2, 3],
        "shards": 2,
        "model": {
            "encoder_size": 16,
            "filter_maps": [16, 16, 16],
            "extractor_size": 32,
            "mlp_size": 32,
        },
        "training": {"epochs": 6, "learning_rate": 0.003, "batch_size": 8},
    },
}

ABLATIONS = {
    "nouns": ["NOUN", "PROPN"],
    "verbs": ["AUX", "PART", "VERB"],
    "adjectives": ["ADJ", "ADV"],
    "function": ["ADP", "CCONJ", "CONJ", "DET", "INTJ", "SCONJ"],
}

# The Newsroom study's values. For NeuSum they take the place of Kedzie et al.'s, under all layers.
NEUSUM: Layer = {
    "model": {
        "dropout": 0.3,
        "encoder_size": 256,
        "extractor_size": 256,
        "mlp_size": 30,
        "embedding_size": 50,
        "min_count": 2,
    },
    "training": {"learning_rate": 0.001, "batch_size": 8},
}

"""What each format brings with it."""

from extsum.config.defaults import Layer

# What Kedzie et al. used for each corpus, or what suits one that they did not use.
FORMATS: dict[str, Layer] = {
    "aclsum": {"download": "aclsum", "tokenized": True},
    "jats": {
        "budget": {"words": 200},
        "training": {"batch_size": 4},
        "min_words": 1000,
        "min_summary_words": 50,
        "split": {"valid": 0.05, "test": 0.1},
    },
}

# The settings that a reader takes, beside its paths.
READER_OPTIONS = {
    "table": ("columns", "encoding", "line_breaks"),
}

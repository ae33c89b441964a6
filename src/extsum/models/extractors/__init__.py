"""Sentence extractors: the vectors of a document's sentences become a logit for each.

Each line gives the class, and the `model` settings that its constructor takes.
"""

EXTRACTORS = {
    "rnn": ("extsum.models.extractors.rnn:RnnExtractor", ("extractor_size", "mlp_size")),
}

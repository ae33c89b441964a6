"""Sentence extractors: the vectors of a document's sentences become a logit for each.

Each line gives the class, and the `model` settings that its constructor takes.
"""

EXTRACTORS = {
    "rnn": ("extsum.families.kedzie.extractors.rnn:RnnExtractor", ("extractor_size", "mlp_size")),
    "seq2seq": (
        "extsum.families.kedzie.extractors.seq2seq:Seq2Seq",
        ("extractor_size", "mlp_size"),
    ),
    "cheng-lapata": (
        "extsum.families.kedzie.extractors.cheng_lapata:ChengLapata",
        ("extractor_size", "mlp_size"),
    ),
    "summarunner": (
        "extsum.families.kedzie.extractors.summarunner:SummaRunner",
        ("extractor_size", "mlp_size", "position_size"),
    ),
    "position-only": (
        "extsum.families.kedzie.extractors.position_only:PositionOnly",
        ("mlp_size",),
    ),
    "sentence-only": (
        "extsum.families.kedzie.extractors.sentence_only:SentenceOnly",
        ("mlp_size",),
    ),
}

# A new `training.teacher_forcing` does not retrain these. Every other extractor gets the labels.
IGNORE_LABELS = ("rnn", "seq2seq", "summarunner", "position-only", "sentence-only")
IGNORE_WORDS = ("position-only",)
YARDSTICKS = (*IGNORE_WORDS, "sentence-only")  # each is blind to content or to position

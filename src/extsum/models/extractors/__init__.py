"""Sentence extractors: the vectors of a document's sentences become a logit for each.

Each line gives the class, and the `model` settings that its constructor takes.
"""

EXTRACTORS = {
    "rnn": ("extsum.models.extractors.rnn:RnnExtractor", ("extractor_size", "mlp_size")),
    "seq2seq": ("extsum.models.extractors.seq2seq:Seq2Seq", ("extractor_size", "mlp_size")),
    "cheng-lapata": (
        "extsum.models.extractors.cheng_lapata:ChengLapata",
        ("extractor_size", "mlp_size"),
    ),
    "summarunner": (
        "extsum.models.extractors.summarunner:SummaRunner",
        ("extractor_size", "mlp_size", "position_size"),
    ),
}

"""Sentence encoders: the vectors of a sentence's words become one vector.

Each line gives the class, and the `model` settings that its constructor takes.
"""

ENCODERS = {
    "avg": ("extsum.models.encoders.averaging:AveragingEncoder", ()),
    "rnn": ("extsum.models.encoders.rnn:RnnEncoder", ("encoder_size",)),
    "cnn": ("extsum.models.encoders.cnn:CnnEncoder", ("filter_maps",)),
    # It gets each sentence as one word, whose vector the stage `encode` has made.
    "pretrained": ("extsum.models.encoders.averaging:AveragingEncoder", ()),
}

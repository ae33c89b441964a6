"""Sentence encoders: the vectors of a sentence's words become one vector.

Each line gives the class, and the `model` settings that its constructor takes.
"""

ENCODERS = {
    "avg": ("extsum.families.kedzie.encoders.averaging:AveragingEncoder", ()),
    "rnn": ("extsum.families.kedzie.encoders.rnn:RnnEncoder", ("encoder_size",)),
    "cnn": ("extsum.families.kedzie.encoders.cnn:CnnEncoder", ("filter_maps",)),
}

# At the paper's sizes: the MB of a batch, and the CPU minutes of an epoch for each MB of word ids.
COSTS = {"avg": (700, 0.08), "cnn": (1200, 0.2), "rnn": (3000, 0.8)}

"""The models of Kedzie, McKeown and Daumé (2018): any encoder with any extractor."""

# As the paper's tables call the encoders and the extractors.
TITLES = {
    "avg": "Avg.",
    "rnn": "RNN",
    "cnn": "CNN",
    "seq2seq": "Seq2Seq",
    "cheng-lapata": "Cheng & Lapata",
    "summarunner": "SummaRunner",
}
PLUGIN = "plugin"  # in a model's description, the name of any part of the user's
SIMPLEST = {"encoder": "avg", "extractor": "rnn"}
# What each does, in words that follow a model's name.
ABOUT = {
    "encoder": {
        "avg": "averages the word vectors of each sentence",
        "rnn": "reads each sentence with a recurrent network",
        "cnn": "reads each sentence with a convolutional network",
        "pretrained": "reads each sentence with a frozen pretrained encoder [@reimers2019]",
    },
    "extractor": {
        "rnn": "with a recurrent network over the document [@kedzie2018]",
        "seq2seq": "with a recurrent encoder and a decoder that attends to it [@kedzie2018]",
        "cheng-lapata": "with a decoder that sees its earlier choices [@kedzie2018]",
        "summarunner": "with SummaRunner's terms for salience, novelty and position [@kedzie2018]",
        "position-only": "by their position alone",
        "sentence-only": "each on its own, blind to their order",
    },
}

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
SIMPLEST = {"encoder": "avg", "extractor": "rnn"}

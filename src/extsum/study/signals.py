"""The kinds of signal by which a model may judge a sentence."""

POSITION = "position"  # the order of the sentences
FREQUENCY = "frequency"  # how often a word occurs, in its document and in others
WORDS = "words"  # which word it is
PARTS = "parts"  # its section, speaker or source document
SIGNALS = (POSITION, FREQUENCY, WORDS, PARTS)
NOT_IN_EVERY_CORPUS = (PARTS,)
SIGNAL_NAMES = {WORDS: "the words themselves", PARTS: "the documents' parts"}  # in a sentence

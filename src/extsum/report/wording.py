"""Settings in words, for captions and the methods paragraph."""

from extsum.metrics.protocols import Rouge
from extsum.text.languages.table import LANGUAGES

MEANINGS = {
    "shuffle": "puts the sentences in a random order",
    "rotate": "starts at a random sentence and wraps round",
    "reverse": "puts the sentences last to first",
    "slide": "moves one sentence to ten places in turn",
    "intruder": "puts a sentence of another document first",
    "shuffle-parts": "puts whole sections, turns or articles in a random order",
    "scramble": "shuffles the words within each sentence",
    "repeat": "asks again about the same text",
}


def rouge_in_words(rouge: Rouge) -> str:
    language = LANGUAGES[rouge.language]
    tool = "ROUGE-1.5.5" if language.is_perl else "ROUGE on Unicode tokens"
    unit = "characters" if language.segmenter else "words"
    parts = [
        "Google's rouge-score" if rouge.google else tool,
        "stemmed" if rouge.stem and (language.is_perl or language.stemmer) else "unstemmed",
        "without stopwords"
        if rouge.drop_stopwords and language.has_stopwords
        else "with stopwords",
        f"cut at {rouge.words} {unit}" if rouge.words else "uncut",
    ]
    return ", ".join(parts)


def meaning_of(probe: str) -> str:
    """Say what it does, in words that follow its name. A user's own has none."""
    if probe in MEANINGS or not probe.startswith("no-"):
        return MEANINGS.get(probe, "")
    return "hides that class of words"

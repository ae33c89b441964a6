"""Settings in words, for captions and the methods paragraph."""

from extsum.metrics.protocols import Rouge
from extsum.text.languages.table import LANGUAGES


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

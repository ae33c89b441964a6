"""From a ranking of sentences to a summary, by the words of their language."""

from collections.abc import Sequence

from extsum.text.languages.table import LANGUAGES
from extsum.text.languages.tokens import tokens_of
from extsum.text.languages.words import count_words
from extsum.text.selection import Ranking, Selector


def pick(
    selector: Selector, ranking: Ranking, sentences: Sequence[str], language: str
) -> list[int]:
    lengths = [count_words(text, language) for text in sentences] if selector.words else []
    if selector.blocking and LANGUAGES[language].segmenter:  # three characters are too few
        sentences = [" ".join(tokens_of(sentence, language)) for sentence in sentences]
    return selector.select(ranking, lengths, sentences)

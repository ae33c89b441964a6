"""From a ranking of sentences to a summary, by the words of their language."""

from collections.abc import Sequence

from extsum.common.selection import Ranking, Selector
from extsum.languages.table import LANGUAGES
from extsum.languages.tokens import tokens_of
from extsum.languages.words import count_words


def pick(
    selector: Selector, ranking: Ranking, sentences: Sequence[str], language: str
) -> list[int]:
    lengths = [count_words(one, language) for one in sentences] if selector.words else []
    if selector.blocking and LANGUAGES[language].segmenter:  # three characters are too few
        sentences = [" ".join(tokens_of(sentence, language)) for sentence in sentences]
    return selector.select(ranking, lengths, sentences)

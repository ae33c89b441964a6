"""The words that a budget counts. Where no spaces stand between words, it counts characters."""

import re
from collections.abc import Iterable
from itertools import islice

from extsum.text.languages.table import LANGUAGES

# The letters of Chinese, Japanese and Thai, as ranges for a character class.
UNSPACED = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9d"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
    "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46"
)
# Among such letters, a number or a word in another script counts once, and punctuation never.
COUNTED = re.compile(rf"[{UNSPACED}]|\d+|[^\W\d_{UNSPACED}]+")
_BESIDE = f"[{UNSPACED}\u0e31-\u0e4e\u3001-\u3011\uff01-\uff1f]"  # with marks and punctuation
_NEEDLESS_SPACE = re.compile(rf"(?<={_BESIDE}) | (?={_BESIDE})")


def count_words(sentence: str, language: str) -> int:
    """The sentence has single spaces."""
    if LANGUAGES[language].segmenter:
        return len(COUNTED.findall(sentence))
    return sentence.count(" ") + 1


def total_words(lines: Iterable[str], language: str) -> int:
    """The lines may have any whitespace."""
    return sum(
        map(len, map(COUNTED.findall if LANGUAGES[language].segmenter else str.split, lines))
    )


def word_pattern(language: str) -> re.Pattern[str]:
    return COUNTED if LANGUAGES[language].segmenter else re.compile(r"\S+")


def first_words(lines: Iterable[str], count: int, language: str) -> list[str]:
    """Cut a text after so many words. With 0, it stays whole."""
    if not count:
        return list(lines)
    kept, word = [], word_pattern(language)
    for line in lines:
        ends = [found.end() for found in islice(word.finditer(line), count)]
        count -= len(ends)
        kept.append(line if count else line[: ends[-1]])
        if not count:
            break
    return kept


def joined(parts: Iterable[str], language: str) -> str:
    """Put tokens together as the language writes them."""
    text = " ".join(parts)
    return _NEEDLESS_SPACE.sub("", text) if LANGUAGES[language].segmenter else text

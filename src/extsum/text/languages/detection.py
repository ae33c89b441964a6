"""Whether text that is about to be treated as English is in another language."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from extsum.text.languages.lexicon import stopwords_of
from extsum.text.languages.table import ENGLISH, LANGUAGES
from extsum.text.languages.tokens import pattern, rough_words
from extsum.text.problems import Problem, stop_for

log = logging.getLogger(__name__)

Lines = Sequence[str]

TEXTS, CHARACTERS = 100, 600  # how many are looked at, and how much of each
MOST_FOREIGN = 0.1  # of the texts
CLEARLY_ENGLISH = 0.2  # of a text's words are English stopwords
LEAST_SIGNS = 0.2  # of a foreign text's words
# Different signs, over all texts. Without an accent, as in Dutch, only many show a language.
FEWEST_WITH_ACCENTS, FEWEST_WITHOUT = 2, 5
FEWEST_TO_NAME = 4  # different stopwords; neighbours such as Russian and Bulgarian share some
FEWEST_LATER = 100  # foreign texts in a later batch, so that a short last one decides nothing

ACCENTED = r"(?![a-z]+$)[\p{Latin}&&\p{Ll}]+"  # and no name

IN_CONFIG = "Give the corpus `language: {}`"
IN_COMMAND = "Add --language {}"
IN_PYTHON = 'Give language="{}"'
FOR_A_RUN = "Use a run that was trained with the language {}"


class Opening(NamedTuple):
    """The start of a text."""

    words: list[str]
    english: int  # how many are English stopwords
    plain: list[str]  # the others in lower case, but for names, which have a capital

    @staticmethod
    def of(lines: Lines) -> "Opening":
        found = rough_words(" ".join(lines)[:CHARACTERS])
        words = [word for word in found if _is_telling(word)]
        others = [
            (place, word)
            for place, word in enumerate(words)
            if word.lower() not in stopwords_of(ENGLISH)
        ]
        plain = [word.lower() for place, word in others if not (place and word[0].isupper())]
        return Opening(words, len(words) - len(others), plain)

    @property
    def has_accents(self) -> bool:
        return not all(map(str.isascii, self.words))

    @property
    def is_garbled(self) -> bool:
        """Most of it is in another script, or no word of it would stay whole."""
        garbled = [word for word in self.words if not word.isascii()]
        other_script = sum(not pattern(r"\p{Latin}").search(word) for word in garbled)
        return 2 * other_script > len(self.words) or 0 < len(garbled) == len(self.words)

    def signs_of(self, language: str) -> list[str]:
        """Return its stopwords of that language and its accented words, if they are many."""
        accented = [word for word in self.words if pattern(ACCENTED).fullmatch(word)]
        signs = [word for word in self.plain if word in stopwords_of(language) or word in accented]
        fewest = max(self.english + 1, LEAST_SIGNS * len(self.words), 1 if self.has_accents else 2)
        return signs if len(signs) >= fewest else []


def _is_telling(word: str) -> bool:
    """A lone letter of ASCII, or a number, says nothing about a language."""
    return not word.isdigit() and (len(word) > 1 or not word.isascii())


def stop_unless_english(
    ids: Sequence[object], remedy: str, is_later: bool = False, **sides: Sequence[Lines]
) -> None:
    stop_for(language_problems(ids, remedy, is_later, **sides), (), "")


def language_problems(
    ids: Sequence[object], remedy: str, is_later: bool = False, **sides: Sequence[Lines]
) -> list[Problem]:
    """`sides` have a text for each id, and are named as a message calls them.

    `remedy` has a {} for a language's code. `is_later` says that earlier batches were English.
    """
    found = (_problem(what, ids, texts, remedy, is_later) for what, texts in sides.items())
    return list(islice(filter(None, found), 1))


def _problem(
    what: str, ids: Sequence[object], texts: Sequence[Lines], remedy: str, is_later: bool
) -> Problem | None:
    rows = range(0, len(texts), -(-len(texts) // TEXTS) or 1)
    sample = {row: Opening.of(texts[row]) for row in rows}
    if not (foreign := _foreign(sample)):
        return None
    share = len(foreign) / len(rows)
    which = (
        f"{len(foreign)} of the {len(rows)} {what} that were checked, such as id {ids[foreign[0]]}"
    )
    if share <= MOST_FOREIGN or (is_later and share * len(texts) < FEWEST_LATER):
        if not all(sample[row].is_garbled for row in foreign):  # ROUGE warns of those itself
            log.warning("%s, seem not to be in English, and are treated as English", which)
        return None
    code, stopwords = _likeliest([word for row in foreign for word in sample[row].plain])
    is_clear = len(stopwords) >= FEWEST_TO_NAME
    cause = (
        f"the text is not in English{f', judging by {which}' * (len(rows) > 1)}. It would be "
        "split, stemmed and scored as English, which keeps only a-z and 0-9"
    )
    guess = f"if it is {LANGUAGES[code].name}" if is_clear else "with its code, such as fr or ru"
    advice = f"{remedy.format(code if is_clear else 'CODE')} {guess}"
    return Problem(cause, f"{advice}. With the language {ENGLISH}, it goes on all the same")


def _foreign(sample: Mapping[int, Opening]) -> list[int]:
    """One short text shows little, so the signs of all are counted together."""
    garbled = {row for row, text in sample.items() if text.is_garbled}
    doubtful = {
        row: text
        for row, text in sample.items()
        if row not in garbled and text.english < CLEARLY_ENGLISH * len(text.words)
    }
    if not doubtful:
        return sorted(garbled)
    language, _ = _likeliest([word for text in doubtful.values() for word in text.plain])
    signs = {row: found for row, text in doubtful.items() if (found := text.signs_of(language))}
    has_accents = any(doubtful[row].has_accents for row in signs)
    fewest = FEWEST_WITH_ACCENTS if has_accents else FEWEST_WITHOUT
    is_enough = len({word for found in signs.values() for word in found}) >= fewest
    return sorted(garbled.union(signs if is_enough else ()))


def _likeliest(words: Sequence[str]) -> tuple[str, set[str]]:
    """Return the language that has the most of these words as stopwords, and those."""
    counts = Counter(words)
    known = {code: counts.keys() & stopwords_of(code) for code in LANGUAGES}
    best = max(known, key=lambda code: sum(counts[word] for word in known[code]))
    return best, known[best]

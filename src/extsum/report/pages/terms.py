"""Which systems a sentence or a table names, so that the page can explain them beside it."""

import re
from collections.abc import Iterable, Sequence

from extsum.report.pages.methods import glossary
from extsum.report.settings import ShownCorpus

WORD = re.compile(r"\+?[\w.-]*\w")  # a system's name, or one of its endings


def terms_in(shown: Sequence[ShownCorpus], texts: Iterable[str]) -> dict[str, list[str]]:
    """Return the names among the texts' words, by what is said of them."""
    words = {word for text in texts for word in WORD.findall(text)}
    return glossary(pair for corpus in shown for pair in corpus.systems if pair[0] in words)

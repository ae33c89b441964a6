"""The works of `templates/references.bib`, which a methods paragraph may cite as `[@key]`."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bibtexparser import middlewares, parse_file
from bibtexparser.model import Entry

CITATION = re.compile(r"\[@(\w+)\]")
# By the start of a metric's column.
METRIC_SOURCES = {"rouge": "lin2004", "meteor": "banerjee2005", "bertscore": "zhang2020"}
METRIC_SOURCES |= {"density": "grusky2018"}


@cache
def references() -> dict[str, Entry]:
    path = Path(__file__).with_name("templates") / "references.bib"
    steps = [
        middlewares.LatexDecodingMiddleware(),
        middlewares.SeparateCoAuthors(),
        middlewares.SplitNameParts(),
    ]
    return parse_file(str(path), append_middleware=steps).entries_dict


def with_names(text: str) -> str:
    """Spell each citation out, for a reader without BibTeX."""
    return CITATION.sub(_spelled_out, text)


def bibtex(texts: Iterable[str]) -> str:
    """Return the entries that these texts cite."""
    keys = sorted({key for text in texts for key in CITATION.findall(text)} & references().keys())
    return "\n".join(f"{references()[key].raw}\n" for key in keys)


def _spelled_out(citation: re.Match[str]) -> str:
    if not (work := references().get(citation[1])):  # a user's prompt may look like one
        return citation[0]
    names = [" ".join(author.von + author.last) for author in work["author"]]
    return f"({' and '.join(names) if len(names) < 3 else f'{names[0]} et al.'} {work['year']})"

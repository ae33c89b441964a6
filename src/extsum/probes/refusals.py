"""Answers that are no summaries: refusals, apologies and requests for another text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from extsum.probes.edits import Edit

FEWEST_DOCUMENTS = 3  # with one and the same answer, to call it canned
_OPENING = re.compile(
    r"""(?:(?:Unfortunately|However|As\ an?\ [^,]*(?:AI|model)[^,]*),\ )?(?:
        (?:I(?:'m|\ am)\ (?:\w+\ )?sorry|I\ apologi[sz]e|Sorry|(?:My\ a|A)pologies)[,.!\ ]
        | I(?:\ cannot|\ can't|\ won't|\ will\ not|(?:'m|\ am)\ (?:unable|not\ able)\ to)
          \ (?:help|assist|summari[sz]e|provide|fulfill?|comply|do\ that
              |create|generate|write|produce)
        | (?:(?:Could|Can)\ you\ (?:please\ )?|Please\ )(?:provide|share|paste)\ (?:the|an?|me)\b
    )""",
    re.VERBOSE,
)
QUOTED_LETTERS = 30


def is_refusal(summary: Sequence[str], edit: Edit) -> bool:
    """A document may itself begin a sentence so, as an interview does."""
    first = summary[0].replace("’", "'")
    return bool(_OPENING.match(first)) and not _is_quoted(first, edit)


def canned_answers(answers: Iterable[tuple[Edit, object]]) -> set[str]:
    """Return the texts that were given for several documents, and are in none of them."""
    documents: dict[str, dict[tuple[str, ...], Edit]] = defaultdict(dict)
    for edit, answer in answers:
        if isinstance(answer, str):
            documents[answer][tuple(edit.story.sentences)] = edit
    return {
        answer
        for answer, edits in documents.items()
        if len(edits) >= FEWEST_DOCUMENTS and not any(_is_quoted(answer, e) for e in edits.values())
    }


def _is_quoted(text: str, edit: Edit) -> bool:
    return _letters(text)[:QUOTED_LETTERS] in _letters(" ".join(edit.sentences))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())

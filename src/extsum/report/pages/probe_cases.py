"""The cases that the viewer shows of a probe: both answers, with the change marked."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import pyarrow.compute as pc

from extsum.analysis.difference import Row
from extsum.io.storage import read_table
from extsum.probes.cases import Case
from extsum.probes.edits import FOREIGN, UNEDITED
from extsum.report.wording import meaning_of
from extsum.text.document import Part
from extsum.text.languages.words import COUNTED
from extsum.text.layout import shown_parts

SHOWN = 2  # documents for each system and probe
MOST_COMPARED = 400  # words of an answer, as comparing two that loop takes cubic time
Marked = list[tuple[str, bool]]  # an answer's pieces, and whether the other answer lacks each


def first_cases(path: Path) -> list[Case]:
    """Read those of the first seed."""
    table = read_table(path)
    seed = table["seed"][0]
    return (table.filter(pc.equal(table["seed"], seed)) if seed.is_valid else table).to_pylist()


def shown_cases(cases: Sequence[Case]) -> list[Row]:
    """Return for each probe how often the answer changed, and the first documents in which it did.

    They are the first, so that none is chosen for its drama. A probe that changed none comes last.
    """
    originals = {case["id"]: case for case in cases if case.get("document") is not None}
    by_probe: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        if case["probe"] != UNEDITED and case["seed"] == cases[0]["seed"]:
            by_probe[case["probe"]][case["id"]].append(case)
    shown = []
    for probe, by_id in by_probe.items():
        pairs = [
            (originals[name], max(draws, key=lambda case: _change(originals[case["id"]], case)))
            for name, draws in by_id.items()
        ]
        pairs.sort(key=lambda pair: -_change(*pair))
        shown.append(
            {
                "probe": probe,
                "meaning": meaning_of(probe),
                "changed": sum(_change(*pair) > 0 for pair in pairs),
                "documents": sum(not _has_failed(*pair) for pair in pairs),
                "failed": sum(_has_failed(*pair) for pair in pairs),
                "cases": [_case(*pair) for pair in pairs[:SHOWN]],
            }
        )
    return sorted(shown, key=lambda found: not found["changed"])


def _sources(case: Case) -> set[int]:
    return {case["origins"][place] for place in case["used"] or ()}


def _has_failed(*cases: Case) -> bool:
    return any(case["used"] is None for case in cases)


def _words(text: str | None) -> list[str]:
    return sorted(COUNTED.findall(text or ""))


def _change(original: Case, edited: Case) -> int:
    """Return 2 for other sentences, 1 for other words only, 0 for none, and -1 for no answer."""
    if _has_failed(original, edited):
        return -1
    if _sources(original) != _sources(edited):
        return 2
    return int(_words(original.get("answer")) != _words(edited.get("answer")))


def _case(original: Case, edited: Case) -> Row:
    sides = [_side(case, original) for case in (original, edited)]
    pairs = (original, edited), (edited, original)
    is_extract = all(_is_extract(own, side) for (own, _), side in zip(pairs, sides, strict=True))
    for side, (own, other) in zip(sides, pairs, strict=True):
        picked = (side["sentences"][place] for place in own["used"] or ())
        lines = [
            (f"{line['number']}. {line['text']}\n", line["origin"] not in _sources(other))
            for line in picked
        ]
        written = (case.get("answer") or "" for case in (own, other))
        side["answer"] = lines if is_extract else _marked_words(*written)
    return {"id": edited["id"], "change": _change(original, edited), "sides": sides}


def _is_extract(case: Case, side: Row) -> bool:
    """Tell whether it picked sentences, or wrote down exactly those that it used."""
    used = [side["sentences"][place]["text"] for place in case["used"] or ()]
    answer = case.get("answer")
    return not answer or _words(answer) == _words(" ".join(used))


def _marked_words(answer: str, other: str) -> Marked:
    ours, theirs = (list(islice(COUNTED.finditer(text), MOST_COMPARED)) for text in (answer, other))
    words = ([found[0] for found in side] for side in (ours, theirs))
    marked, done = Marked(), 0
    for kind, first, last, _, _ in SequenceMatcher(
        None, next(words), next(words), False
    ).get_opcodes():
        if kind in ("replace", "delete"):
            start, end = ours[first].start(), ours[last - 1].end()
            marked += [(answer[done:start], False), (answer[start:end], True)]
            done = end
    return [*marked, (answer[done:], False)]


def _side(case: Case, original: Case) -> Row:
    document, parts = original["document"], [Part(**part) for part in original.get("parts") or ()]
    opens = {part.start: part for part in shown_parts(parts, case["origins"], case["focus"])}
    texts, used = case["texts"] or [None] * len(case["origins"]), case["used"] or []
    sentences = [
        {
            "number": "new" if origin == FOREIGN else origin + 1,
            "origin": origin,
            "text": document[origin] if text is None else text,
            "part": opens.get(place),  # that begins here
            "used": place in used,
            "hidden": place >= case["seen"],
        }
        for place, (origin, text) in enumerate(zip(case["origins"], texts, strict=True))
    ]
    return {"sentences": sentences, "trouble": case["trouble"]}

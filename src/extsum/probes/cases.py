"""Asking a system about each edit, and scoring what it says."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import pyarrow as pa

from extsum.common.errors import InputError
from extsum.languages.words import count_words
from extsum.metrics.encoding import Lines
from extsum.metrics.inputs import BATCH, Warnings, some_of
from extsum.metrics.protocols import ROUGE_METRICS, Rouge
from extsum.metrics.scoring import rouge_table
from extsum.probes.alignment import align
from extsum.probes.edits import REPEAT, UNEDITED, Edit
from extsum.probes.refusals import canned_answers, is_refusal
from extsum.probes.systems import ProbedSystem, Reply
from extsum.text.prepare import summary_sentences
from extsum.text.spacing import spaced_like

log = logging.getLogger(__name__)

TRIAL_REPEATS = 20  # documents that are asked twice, to find out whether a system samples
CASES = pa.schema(
    {
        "seed": pa.int64(),
        "id": pa.string(),
        "probe": pa.string(),  # empty for the text as it is
        "draw": pa.int32(),
        "origins": pa.list_(pa.int32()),  # each sentence's number in the document, or -1
        "texts": pa.list_(pa.string()),  # the sentences that are not the document's own words
        "focus": pa.int32(),  # the place of the sentence that was moved or put in
        "answer": pa.string(),  # as the system wrote it, unless it picked sentences
        "used": pa.list_(pa.int32()),  # the places that it picked, or that its sentences came from
        "unaligned": pa.int32(),  # its sentences that have no source
        "seen": pa.int32(),  # the sentences that its input limit let it see
        "tied": pa.bool_(),
        "trouble": pa.string(),
        "words": pa.int32(),
        "sentences": pa.int32(),
        **dict.fromkeys(ROUGE_METRICS, pa.float64()),
        # These are only in the row of the text as it is, for the first seed.
        "document": pa.list_(pa.string()),
        "reference_sources": pa.list_(pa.int32()),
        "unit": pa.int64(),
        "suspect": pa.string(),
    }
)
Case = dict[str, Any]


def run_cases(system: ProbedSystem, edits: Sequence[Edit], rouge: Rouge) -> list[Case]:
    system.check_reads(rouge.language)
    edits = system.answerable(edits)
    edits = [*edits, *_repeats(system, [edit for edit in edits if edit.probe == UNEDITED])]
    cases, summaries = [], []
    for seed, replies in zip(system.seeds, system.replies(edits), strict=True):
        canned = canned_answers(zip(edits, (reply.answer for reply in replies), strict=True))
        for edit, reply in zip(edits, replies, strict=True):
            summary, facts = read_reply(edit, reply, rouge, canned)
            cases.append({"seed": seed, **_described(edit, seed == system.seeds[0]), **facts})
            summaries.append(summary)
    if all(case["used"] is None for case in cases):
        raise InputError(f"the system gave no summary at all: {cases[0]['trouble']}")
    _add_scores(
        cases, summaries, [edit.story.references for edit in edits] * len(system.seeds), rouge
    )
    report_trouble([(case["id"], case["trouble"]) for case in cases])
    return cases


def _add_scores(
    cases: Sequence[Case], summaries: Sequence[Lines], references: Sequence[Any], rouge: Rouge
) -> None:
    scored = [row for row, case in enumerate(cases) if references[row] and case["used"] is not None]
    for start in range(0, len(scored), BATCH):
        rows = scored[start : start + BATCH]
        texts, targets = [summaries[row] for row in rows], [references[row] for row in rows]
        ids = [cases[row]["id"] for row in rows]
        values = rouge_table(ids, texts, targets, rouge, Warnings("summary"))
        for row, scores in zip(rows, values.tolist(), strict=True):
            cases[row].update(zip(ROUGE_METRICS, scores, strict=True))


def _repeats(system: ProbedSystem, unedited: Sequence[Edit]) -> list[Edit]:
    repeats = [edit._replace(probe=REPEAT) for edit in unedited]
    if system.samples is None:
        count = min(TRIAL_REPEATS, len(unedited))
        (replies,) = system.replies([*unedited[:count], *repeats[:count]])
        pairs = zip(replies[:count], replies[count:], strict=True)
        system.samples = any(a.answer != b.answer for a, b in pairs if a.answer and b.answer)
    return repeats if system.samples else []


def read_reply(
    edit: Edit, reply: Reply, rouge: Rouge, canned: Collection[str] = ()
) -> tuple[list[str], Case]:
    """Return the summary's sentences, and where in the edited text they came from."""
    seen = len(edit.change.origins) if reply.seen is None else reply.seen
    facts: Case = {"seen": seen, "tied": reply.tied, "trouble": reply.trouble or None, "used": None}
    answer: Any = reply.answer
    if answer is None:
        return [], facts
    if not isinstance(answer, str) and all(isinstance(item, int) for item in answer):
        sources = edit.sources
        summary, facts["used"], facts["unaligned"] = [sources[place] for place in answer], answer, 0
    else:
        facts["answer"] = answer if isinstance(answer, str) else "\n".join(answer)
        summary = [line for line in summary_sentences(answer, edit.story.language) if line.strip()]
        if not summary:  # it only reasoned, or only chatted
            return [], facts | {"trouble": reply.trouble or "empty"}
        if is_refusal(summary, edit):
            return [], facts | {"trouble": "refused"}
        if facts["answer"] in canned:
            return [], facts | {"trouble": "the same words as for other documents"}
        places = align(edit.sentences[:seen], summary)
        facts["used"] = list(dict.fromkeys(place for place in places if place is not None))
        facts["unaligned"] = places.count(None)
        if rouge.words:
            summary = spaced_like(summary, edit.story.sentences)
    words = sum(count_words(sentence, edit.story.language) for sentence in summary)
    return summary, facts | {"words": words, "sentences": len(summary)}


def _described(edit: Edit, is_first_seed: bool) -> Case:
    story, (origins, texts, _, focus) = edit.story, edit.change
    case = {"id": story.id, "probe": edit.probe, "draw": edit.draw}
    case |= {"origins": origins, "texts": texts, "focus": focus}
    if edit.probe == UNEDITED and is_first_seed:
        sources = [place for text in story.references for place in {*align(story.sentences, text)}]
        case |= {"document": story.sentences, "unit": story.unit, "suspect": story.suspect}
        case["reference_sources"] = sorted(place for place in sources if place is not None)
    return case


def report_trouble(troubles: Sequence[tuple[str, str | None]]) -> None:
    """`troubles` are pairs of a document's id and what went wrong with an answer, if anything."""
    ids = defaultdict(list)
    for name, trouble in troubles:
        if trouble:
            ids[trouble].append(name)
    for trouble, names in ids.items():
        documents = list(dict.fromkeys(names))  # each counts once, whatever its edits and seeds
        log.warning(
            "trouble with the answers for %s document(s): %s (id %s)",
            f"{len(documents):,}",
            trouble,
            some_of(documents),
        )

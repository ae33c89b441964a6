"""The reasons to doubt the answer that opens a corpus's findings."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from extsum.analysis.answers import Answer
from extsum.analysis.caveats import undertrained_among
from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.headline import topics_of
from extsum.study.contrast import Topic
from extsum.study.extent import Extent
from extsum.text.problems import OVERRULABLE
from extsum.wording import listed

UNTESTED = {
    Topic.SHUFFLE: "the order of the sentences",
    Topic.ABLATION: "classes of words, such as nouns",
}


def doubts_about_answer(
    answer: Answer, extent: Extent, analyses: Analyses, accepted: Sequence[str], margin: float
) -> Iterator[str]:
    """`accepted` are the checks that the corpus failed, and that its config overrules."""
    for name in accepted:
        yield f"The config overrules the check `{name}`: {OVERRULABLE[name]}."
    if void := sum(found.verdict == "void" for found in answer.all_findings):
        yield f"{void} of its findings {'are' if void > 1 else 'is'} void."
    yield from _of_training(extent, analyses)
    widths = [(it.interval.high - it.interval.low) / 2 for it in answer.judged]
    widths = [width for width in widths if not math.isnan(width)]
    if widths and median(widths) > margin:
        yield f"A difference between two scores is uncertain by about ±{median(widths):.1f} points."
    topics = topics_of(answer.judged).union(*(summary.topics for summary in answer.probed))
    missing = [what for topic, what in UNTESTED.items() if topic not in topics]
    if 0 < len(missing) < len(UNTESTED):  # if it is all of them, the opening says so
        yield f"Not tested: {listed(missing)}."


def _of_training(extent: Extent, analyses: Analyses) -> Iterator[str]:
    if names := list(undertrained_among(extent.rows, analyses)):
        some = listed(names) if len(names) < 4 else f"{len(names)} models"
        yield f"Still improving when training ended: {some}."
    with_epochs = [row for row in extent.rows if row.recipe and len(analyses.curves_of(row.recipe))]
    if any(row.view.split == "valid" for row in with_epochs):
        yield "Validation documents also chose the epoch, which flatters the networks."
    if with_epochs and extent.preset:
        yield (
            f"The preset {extent.preset} makes the networks small, and full-sized ones may behave "
            "differently."
        )

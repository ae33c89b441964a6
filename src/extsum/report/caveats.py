"""Why a comparison may not mean what it seems to."""

from extsum.report.contrasts import Contrast, subject
from extsum.report.evidence import Evidence
from extsum.report.results import MARKED

MIN_COVERAGE = 0.8
MIN_REMOVED = 0.01  # of the tokens


def unseen(evidence: Evidence, contrast: Contrast, has_vectors: bool) -> str:
    """An ablation or an encoder can do nothing with words that have no vector."""
    corpus, reads = contrast.trial.corpus, has_vectors and contrast.over_random is not None
    reads = reads and all(evidence.systems[name].vectors for name in contrast.controls)
    coverage = evidence.analysis("coverage", corpus)
    if not len(coverage):
        return ""
    covered = coverage.filter(tag="all")["with_vector"][0]
    if reads and covered < MIN_COVERAGE:
        return f"The vectors cover only {covered:.0%} of the text."
    if contrast.topic != "ablation":
        return ""
    for row in evidence.analysis("ablated", corpus).filter(ablation=contrast.subject).to_dicts():
        if row["share"] < MIN_REMOVED:
            return f"Only {row['share']:.1%} of the tokens are {subject(contrast)}."
        own = row["share_of_vectors"] * covered / row["share"]
        if reads and own < MIN_COVERAGE:
            return f"The vectors cover only {own:.0%} of the {subject(contrast)}."
    return ""


def unfair(evidence: Evidence, contrast: Contrast) -> str:
    """An outside system chose its own length, and may have failed on some documents."""
    rows = {row["system"]: row for row in evidence.rows(contrast.trial).to_dicts()}
    pair = [rows[contrast.systems[0]], rows[contrast.controls[0]]]
    outside = [row for row in pair if evidence.systems[row["system"]].kind == "outside"]
    notes = [
        f"{row['system']} has {row['warnings']:,} summaries that are empty or unreadable."
        for row in outside
        if row["warnings"] > min(own["warnings"] for own in pair)
    ]
    words = [row["words"] for row in pair]
    if outside and max(words) - min(words) > MARKED * min(words):
        notes.append(f"Their summaries differ in length: {words[0]:.0f} and {words[1]:.0f} words.")
    return " ".join(notes)

"""Why a comparison may not mean what it seems to."""

from extsum.report.evidence import Evidence
from extsum.report.measuring import Measurement
from extsum.report.results import lengths_differ
from extsum.study.contrast import Topic
from extsum.study.system import Kind

MIN_COVERAGE = 0.8
MIN_REMOVED = 0.01  # of the tokens


def missing_vectors(evidence: Evidence, measured: Measurement) -> str:
    """An ablation or an encoder can do nothing with words that have no vector."""
    corpus = measured.comparison.corpus
    coverage = evidence.analysis("coverage", corpus)
    if not len(coverage):
        return ""
    controls = [contrast.control.system for contrast in measured.contrasts]
    frozen = measured.comparison.has_vectors and measured.over_random is not None
    frozen = frozen and all(one.reads_vectors and not one.variant.learned for one in controls)
    covered = coverage.filter(tag="all")["with_vector"][0]
    if frozen and covered < MIN_COVERAGE:
        return f"The vectors cover only {covered:.0%} of the text."
    if measured.topic != Topic.ABLATION:
        return ""
    ablated = evidence.analysis("ablated", corpus).filter(ablation=measured.question.subject)
    for row in ablated.to_dicts():
        if row["share"] < MIN_REMOVED:
            return f"Only {row['share']:.1%} of the tokens are {measured.subject}."
        of_class = row["share_of_vectors"] * covered / row["share"]
        if frozen and of_class < MIN_COVERAGE:
            return f"The vectors cover only {of_class:.0%} of the {measured.subject}."
    return ""


def unlike_outside_system(evidence: Evidence, measured: Measurement) -> str:
    """An outside system chose its own length, and may have failed on some documents."""
    rows = {row["system"]: row for row in evidence.rows(measured.comparison).to_dicts()}
    systems = [measured.contrasts[0].tested.system, measured.contrasts[0].control.system]
    pair = [rows[system.name] for system in systems]
    outside = [rows[system.name] for system in systems if system.kind == Kind.OUTSIDE]
    notes = [
        f"{row['system']} has {row['warnings']:,} summaries that are empty or unreadable."
        for row in outside
        if row["warnings"] > min(side["warnings"] for side in pair)
    ]
    words = [row["words"] for row in pair]
    if outside and lengths_differ(max(words), min(words)):
        notes.append(f"Their summaries differ in length: {words[0]:.0f} and {words[1]:.0f} words.")
    return " ".join(notes)

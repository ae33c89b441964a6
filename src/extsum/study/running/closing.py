"""What a run says when it has finished."""

import json
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.engine.job_file import Job
from extsum.engine.supervision.staleness import Staleness
from extsum.errors import visible
from extsum.study import artifacts
from extsum.study.plan import StudyPlan

# So that two corpora fit a screen. With more of them, each gets fewer claims.
MOST_CLAIMS, MOST_WARNINGS = 6, 5


def closing_words(plan: StudyPlan, jobs: Sequence[Job], staleness: Staleness) -> str:
    if any(job.name == "check_gpu" for job in jobs):  # only its log has the answer
        log = Path(plan.root, "logs", "check_gpu.log").read_text("utf-8")
        return log.rpartition(" INFO ")[2].partition("\n")[0]
    made = {path for job in jobs for path in job.slots.values()}
    paths = (plan.path(artifacts.TABLE.at(experiment=name)) for name in plan.study.experiments)
    tables = [Path(path).with_suffix(".md") for path in paths if path in made]
    if (overview := plan.path(artifacts.OVERVIEW.at())) in made:
        parts = ["\n".join(_findings(Path(overview)))]
        last = f"Open {Path(plan.path(artifacts.REPORT.at())).resolve()}"
    else:  # without a report, there are no findings
        parts = [path.read_text("utf-8").partition("\n## ")[0].strip() for path in tables]
        last = f"The results are in {Path(plan.root).resolve()}"
    parts += ["\n".join(_warnings(plan, jobs, staleness)), last]
    return visible("\n" + "\n\n".join(filter(None, parts)))


def _findings(overview: Path) -> Iterator[str]:
    corpora = json.loads(overview.read_bytes())
    for corpus in corpora:
        shown = corpus["decided"][: max(MOST_CLAIMS // len(corpora), 1)]
        first, *others = corpus["opening"]
        yield _wrapped(f"{corpus['corpus']}: {first}")
        yield from (_wrapped(f"  {sentence}", "    ") for sentence in others)
        yield from (_wrapped(f"  - {claim}", "    ") for claim in (*shown, *corpus["void"]))
        if corpus["doubts"]:
            yield _wrapped(f"  Doubts: {' '.join(corpus['doubts'])}", "    ")
        counts = {
            "more decided": len(corpus["decided"]) - len(shown),
            "undecided": corpus["undecided"],
        }
        if rest := [f"{count} {what}" for what, count in counts.items() if count]:
            yield f"  The report has {' and '.join(rest)}."


def _warnings(plan: StudyPlan, jobs: Sequence[Job], staleness: Staleness) -> Iterator[str]:
    """A warning stands once for each corpus, however many seeds, shards and systems gave it."""
    warned: dict[tuple[str, str], list[Job]] = defaultdict(list)
    for job in jobs:
        record = staleness.record(job.name)
        for message in record.entry.warnings if record and record.entry else ():
            warned[job.dataset, message].append(job)
    for (corpus, message), found in list(warned.items())[:MOST_WARNINGS]:
        names = (job.key["about"].get("system") for job in found)
        systems = list(dict.fromkeys(filter(None, names)))
        named = systems if len(systems) < 4 else [f"{len(systems)} systems"]
        about = ", ".join(filter(None, [corpus, *named])) or found[0].title
        yield _wrapped(f"Warning, {about}: {message}")
    if rest := list(warned.values())[MOST_WARNINGS:]:
        log = f"{plan.root}/logs/{rest[0][0].name}.log"
        yield f"{len(rest):,} more warning(s) are in the jobs' logs, such as {log}"


def _wrapped(text: str, indent: str = "  ") -> str:
    """A file or a pipe gets whole lines, which can be searched."""
    if not sys.stdout.isatty():
        return text
    width = shutil.get_terminal_size().columns
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)

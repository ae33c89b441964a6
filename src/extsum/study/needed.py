"""The targets whose results `extsum clean` keeps."""

import json
from contextlib import suppress
from pathlib import Path

from extsum.engine.supervision.staleness import Staleness
from extsum.errors import InputError
from extsum.study.plan import StudyPlan


def needed_targets(plan: StudyPlan) -> list[str]:
    _refuse_another_study(plan)
    targets, staleness = ["all", "exports"], Staleness(plan)
    # An experiment that was run by name counts even if it is stale, as `all` never renews it.
    for name in plan.study.experiments:
        if not (record := staleness.record(f"table/{name}")):
            continue
        with suppress(InputError):
            job = plan.job("table", {"experiment": name})
            has_table = all(Path(path).exists() for path in job.slots.values())
            if (has_table and record.key["notes"].get("run_by_name")) or staleness.is_fresh(job):
                targets.append(name)
    return targets


def _refuse_another_study(plan: StudyPlan) -> None:
    """A forgotten config file would make its models look unneeded."""
    records = plan.records.read_all().values()
    last = max(records, key=lambda record: record.finished, default=None)
    given, files = set(plan.header.config_files), set(last.config_files if last else ())
    forgotten = files - given if given < files else set()
    if had := sorted(_last_corpora(plan.root) - plan.study.corpora.keys() or forgotten):
        raise InputError(
            f"the last run in {plan.root} had {', '.join(had)}, and this config does not. Give "
            "the same --configfile as to snakemake, or run this config first."
        )


def _last_corpora(results: str) -> set[str]:
    for path in sorted(Path(results, "manifests").glob("*.json"), reverse=True):
        with suppress(ValueError, KeyError, TypeError):
            return set(json.loads(path.read_bytes())["config"]["corpora"])
    return set()

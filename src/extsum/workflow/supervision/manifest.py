"""A run's manifest: its config, versions, inputs, and what each rule cost."""

import json
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import Any

from extsum import __version__
from extsum.workflow.plan import Plan
from extsum.workflow.supervision.records import JobRecord


def _versions() -> dict[str, str]:
    versions = {"extsum": __version__, "python": platform.python_version()}
    for requirement in requires("extsum") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if not requirement.endswith("extra == 'dev'"):
            with suppress(PackageNotFoundError):
                versions[name] = version(name)
    return versions


def _checksums(sources: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for source in sources.values():
        yield from [source] if "sha256" in source else _checksums(source)


class Manifest:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.started = plan, datetime.now(UTC)
        self.path = Path(plan.root, "manifests", f"{self.started:%Y%m%dT%H%M%S.%fZ}.json")

    def write(self, status: str, dag: Any, records: Mapping[Any, JobRecord]) -> None:
        """Jobs of earlier runs count too, so the last manifest describes the whole study."""
        from extsum.common.storage import Output, write_json

        done = {
            job: record
            for job, record in records.items()
            if record.finished and (dag.finished(job) or not dag.needrun(job))
        }
        by_rule = defaultdict(list)
        for job in done:
            by_rule[job.rule.name].append(job)
        inputs = {
            json.dumps(source, sort_keys=True): source
            for record in done.values()
            for source in _checksums(record.sources)
        }
        study = self.plan.study
        corpora = {name: corpus.model_dump(mode="json") for name, corpus in study.corpora.items()}
        write_json(
            Output(self.path),
            status=status,
            started=self.started.isoformat(timespec="seconds"),
            seconds=round((datetime.now(UTC) - self.started).total_seconds(), 1),
            command=sys.argv,
            host=platform.node(),
            platform=platform.platform(),
            config=study.config.model_dump(mode="json") | {"corpora": corpora},
            versions=_versions(),
            code={
                part: digest
                for part, digest in sorted(self.plan.record.used.items())
                if not part.startswith("library ")
            },
            inputs=[inputs[name] for name in sorted(inputs)],
            rules={
                rule: {
                    "jobs": len(jobs),
                    "jobs_of_this_run": sum(map(dag.finished, jobs)),
                    "seconds": round(sum(done[job].seconds for job in jobs), 2),
                    "longest_seconds": max(done[job].seconds for job in jobs),
                    "peak_memory_mb": max(done[job].memory_mb for job in jobs),
                }
                for rule, jobs in sorted(by_rule.items())
            },
        )

"""A run's manifest: its config, versions, inputs, and what each rule cost."""

import json
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from extsum import __version__
from extsum.engine.plan import Plan
from extsum.engine.records import JobRecord
from extsum.engine.source_keys import each_source
from extsum.io.files import write_text
from extsum.io.versions import FORMAT_VERSION


def _versions() -> dict[str, str]:
    versions = {"extsum": __version__, "python": platform.python_version()}
    for requirement in requires("extsum") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if not requirement.endswith("extra == 'dev'"):
            with suppress(PackageNotFoundError):
                versions[name] = version(name)
    return versions


class Manifest:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.started = plan, datetime.now(UTC)
        self.path = Path(plan.root, "manifests", f"{self.started:%Y%m%dT%H%M%S.%fZ}.json")

    def write(self, status: str, records: Iterable[JobRecord | None]) -> None:
        """Jobs of earlier runs count too, so the last manifest describes the whole study."""
        done = [record for record in records if record and record.entry]
        by_rule = defaultdict(list)
        for record in done:
            by_rule[record.key["stage"]].append(record)
        sources = (source for record in done for source in each_source(record.sources))
        inputs = {json.dumps(source, sort_keys=True): source for source in sources}
        manifest = {
            "format_version": FORMAT_VERSION,
            "status": status,
            "started": self.started.isoformat(timespec="seconds"),
            "seconds": round((datetime.now(UTC) - self.started).total_seconds(), 1),
            "command": sys.argv,
            "host": platform.node(),
            "platform": platform.platform(),
            "config": self.plan.full_config(),
            "versions": _versions(),
            "code": self.plan.code.hashes(),
            "inputs": [inputs[name] for name in sorted(inputs)],
            "rules": {rule: self._costs(jobs) for rule, jobs in sorted(by_rule.items())},
        }
        write_text(self.path, json.dumps(manifest, indent=2) + "\n")

    def _costs(self, records: list[JobRecord]) -> dict[str, float]:
        entries = [record.entry for record in records if record.entry]
        ours = [record for record in records if record.run == self.plan.header.run]
        return {
            "jobs": len(records),
            "jobs_of_this_run": len(ours),
            "restored": sum(record.restored for record in ours),
            "seconds": round(sum(entry.seconds for entry in entries), 2),
            "longest_seconds": max(entry.seconds for entry in entries),
            "peak_memory_mb": max(entry.memory_mb for entry in entries),
        }

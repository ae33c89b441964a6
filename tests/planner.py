"""Asks Snakemake which jobs it would run. A script: its arguments are those of `snakemake`."""

import json
import sys
from pathlib import Path

from snakemake.cli import args_to_api, parse_args
from snakemake.logging import logger

from extsum.workflow.plan import Plan


def dry_run(arguments):
    """Return the workflow's plan, and Snakemake's description of each job by name, in order."""
    plans, jobs, build = [], {}, Plan.__init__

    def remember(plan, values):
        build(plan, values)
        plans.append(plan)

    def collect(record):
        if getattr(record, "event", None) == "job_info" and record.log:
            name = record.log[0].rpartition("logs/")[2].removesuffix(".log")
            assert name not in jobs
            resources = {key: str(value) for key, value in record.resources.items()}
            jobs[name] = {"inputs": record.input, "outputs": record.output, **resources}
        return True

    Plan.__init__ = remember
    logger.addFilter(collect)
    parser, parsed = parse_args([*arguments, "--dry-run"])
    if not args_to_api(parsed, parser):
        sys.exit(1)
    return plans[0], jobs


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(dry_run(sys.argv[2:])[1]))

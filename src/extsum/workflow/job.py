"""Runs one job of the workflow, as its order says. This is no public interface."""

import gc
import glob
import json
import logging
import os
import sys
import time
import traceback
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from extsum.common.errors import InputError
from extsum.common.nested import leaves, map_leaves
from extsum.workflow.orders import Job, read_order
from extsum.workflow.supervision.claims import part_of_run
from extsum.workflow.supervision.records import JobRecord, Records

log = logging.getLogger("extsum")

THREAD_VARIABLES = ("OMP_NUM", "MKL_NUM", "OPENBLAS_NUM", "NUMBA_NUM", "RAYON_NUM", "POLARS_MAX")


def run(job: Job) -> dict[str, Any]:
    """Return the job's own sources with their checksums."""
    from extsum.common.storage import Output
    from extsum.workflow.provenance import describe, resolve

    for module in job.skipped_imports:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
    gc.disable()  # collecting would take a good part of the time of the imports
    function = resolve_name(job.function)
    gc.freeze()
    gc.enable()
    for output in map(Path, leaves(job.outputs, str)):
        for scratch in output.parent.glob(f".{glob.escape(output.name)}.*.part"):
            scratch.unlink(missing_ok=True)  # left by a killed attempt
    sources = resolve(job.key["sources"])
    metadata = describe(job.key, list(map(Path, leaves(job.inputs, str))))
    function(
        **map_leaves(job.inputs, str, Path),
        **map_leaves(job.outputs, str, lambda path: Output(Path(path), metadata)),
        **job.key["settings"],
        **sources,
        **job.options,
    )
    return {name: metadata["sources"][name] for name in sources}


def _start_log(path: Path, title: str) -> None:
    terminal, file = logging.StreamHandler(), logging.FileHandler(path, "w", "utf-8")
    terminal.setFormatter(logging.Formatter(f"{title}: %(message)s"))
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setLevel(logging.INFO)
    log.handlers, log.propagate = [terminal, file], False
    log.setLevel(logging.DEBUG)


def main(argv: Sequence[str]) -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="the job's log, which names it")
    parser.add_argument("--results", required=True)
    parser.add_argument("--run", type=Path, help="the claim of the run that started a local job")
    arguments = parser.parse_args(argv)
    os.environ.update({f"{name}_THREADS": "1" for name in THREAD_VARIABLES})
    path, records, started = arguments.log, Records(arguments.results), time.monotonic()
    name = path.relative_to(Path(arguments.results, "logs")).with_suffix("").as_posix()
    with ExitStack() as stack:
        try:
            if arguments.run:
                stack.enter_context(part_of_run(arguments.run))
            job = read_order(arguments.results, name)
        except (InputError, OSError) as error:
            print(f"{name}: not started: {error}", file=sys.stderr)
            return 1
        _start_log(path, job.title)
        record = JobRecord(json.dumps(job.key, sort_keys=True))
        try:
            records.write(path, record)
            record.sources = run(job)
            record.finish(map(Path, leaves(job.outputs, str)), started)
            records.write(path, record)
        except Exception as error:
            log.debug("%s", traceback.format_exc())
            cause = str(error) if isinstance(error, InputError | OSError) else repr(error)
            log.error("failed: %s\nIts log is %s", cause, path)
            with suppress(OSError):  # the disk may be full
                seconds = time.monotonic() - started
                records.write(path, JobRecord(record.key, error=cause, seconds=seconds))
            return 1
    return 0


if __name__ == "__main__":
    status = main(sys.argv[1:])
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)  # unloading torch takes longer than many a job

"""Runs one job of the workflow: `python -m extsum.cli.job KEY --log FILE --NAME PATH...`.

A job gets its settings from its key and from nowhere else. This is no public interface.
"""

import gc
import glob
import json
import logging
import os
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_origin, get_type_hints

from extsum.cli.supervision.claims import part_of_run
from extsum.cli.supervision.records import Record, Records
from extsum.common.errors import InputError
from extsum.config.stages import STAGES

log = logging.getLogger("extsum")

THREAD_VARIABLES = ("OMP_NUM", "MKL_NUM", "OPENBLAS_NUM", "NUMBA_NUM", "RAYON_NUM", "POLARS_MAX")
# Optional imports on which spaCy and NLTK would spend seconds in every job.
UNNEEDED = dict.fromkeys(["segment", "tag", "embed"], ("torch",)) | {
    "score": ("scipy.stats", "sklearn")
}


def run(key: dict[str, Any], flags: dict[str, list[str]]) -> tuple[list[Path], dict[str, Any]]:
    """Return the outputs, and the job's own sources with their checksums."""
    from extsum.cli.provenance import describe, resolve
    from extsum.common.storage import Output

    gc.disable()  # collecting would take a good part of the time of the imports
    function = resolve_name(STAGES[key["stage"]].target)
    gc.freeze()
    gc.enable()
    hints = get_type_hints(function)
    kinds = {name: (get_args(hint) or [hint])[0] for name, hint in hints.items()}
    inputs, outputs = (
        [Path(path) for name, paths in flags.items() if kinds.get(name) is kind for path in paths]
        for kind in (Path, Output)
    )
    for output in outputs:
        for scratch in output.parent.glob(f".{glob.escape(output.name)}.*.part"):
            scratch.unlink(missing_ok=True)  # left by a killed attempt
    sources = {name: resolve(source, hints[name]) for name, source in key["sources"].items()}
    metadata = describe(key, inputs)

    arguments = key["settings"] | sources
    for name in flags.keys() & hints.keys():
        values = [
            Output(Path(text), metadata) if kinds[name] is Output else kinds[name](text)
            for text in flags[name]
        ]
        arguments[name] = values if get_origin(hints[name]) is list else next(iter(values), None)
    function(**arguments)
    return outputs, {name: metadata["sources"][name] for name in key["sources"]}


def _flags(words: Sequence[str]) -> dict[str, list[str]]:
    flags: dict[str, list[str]] = {}
    for word in words:
        if word.startswith("--"):
            values = flags[word[2:]] = []
        else:
            values.append(word)
    return flags


def _start_log(path: Path, title: str) -> None:
    terminal, file = logging.StreamHandler(), logging.FileHandler(path, "w", "utf-8")
    terminal.setFormatter(logging.Formatter(f"{title}: %(message)s"))
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setLevel(logging.INFO)
    log.handlers, log.propagate = [terminal, file], False
    log.setLevel(logging.DEBUG)


def main(argv: Sequence[str]) -> int:
    key, flags = json.loads(argv[0]), _flags(argv[1:])
    os.environ.update({f"{name}_THREADS": "1" for name in THREAD_VARIABLES})
    for module in UNNEEDED.get(key["stage"], ()):
        sys.modules[module] = None  # type: ignore[assignment]
    path = Path(flags.pop("log")[0])
    about = key["about"]
    names = sorted(about, key=lambda name: (name != "corpus", name not in ("system", "labelling")))
    records, record = Records(flags.pop("results_root")[0]), Record(argv[0])
    started = time.monotonic()
    with ExitStack() as stack:
        for claim in flags.pop("run_claim", []):
            try:
                stack.enter_context(part_of_run(Path(claim)))
            except (InputError, OSError) as error:
                print(f"{key['stage']}: not started: {error}", file=sys.stderr)
                return 1
        _start_log(path, " ".join([key["stage"], *(about[name] for name in names)]))
        log.debug("key %s", argv[0])
        try:
            records.write(path, record)
            outputs, record.sources = run(key, flags)
            record.finish(outputs, started)
            records.write(path, record)
        except Exception as error:
            log.debug("%s", traceback.format_exc())
            cause = str(error) if isinstance(error, InputError | OSError) else repr(error)
            log.error("failed: %s\nIts log is %s", cause, path)
            with suppress(OSError):  # the disk may be full
                seconds = time.monotonic() - started
                records.write(path, Record(argv[0], error=cause, seconds=seconds))
            return 1
    return 0


if __name__ == "__main__":
    status = main(sys.argv[1:])
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)  # unloading torch takes longer than many a job

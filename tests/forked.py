"""Runs the jobs that a dry run printed, each in a fork, so that libraries load only once."""

import os
import re
import shlex
import sys
from importlib import import_module
from pathlib import Path

from extsum.cli import job

os.environ.update({f"{name}_THREADS": "1" for name in job.THREAD_VARIABLES})
for module in ("extsum.training.train", "nltk", "scipy.special", "spacy", "extsum.cli.provenance"):
    import_module(module)
import_module("extsum").score(["Loads numba."], ["Loads numba."], stem=True)

for line in re.findall(r"^Shell command: job (.*)$", sys.stdin.read(), re.MULTILINE):
    words = [*shlex.split(line), *sys.argv[1:]]
    Path(words[words.index("--log") + 1]).parent.mkdir(parents=True, exist_ok=True)
    if not os.fork():
        job.UNNEEDED.clear()
        os._exit(job.main(words))
    if os.wait()[1]:
        sys.exit(1)

"""Runs the jobs that Snakemake plans, each in a fork, so that libraries load only once."""

import os
import sys
from importlib import import_module
from pathlib import Path
from runpy import run_path

from extsum.workflow import job
from extsum.workflow.orders import Orders

plan, names = run_path(str(Path(__file__).with_name("planner.py")))["dry_run"](sys.argv[1:])
Orders(plan.root).write(plan.outline, plan.planned.values())

os.environ.update({f"{name}_THREADS": "1" for name in job.THREAD_VARIABLES})
for module in ("extsum.training.train", "nltk", "scipy.special", "spacy"):
    import_module(module)
import_module("extsum").score(["Loads numba."], ["Loads numba."], stem=True)

for name in names:
    (log := Path(plan.root, "logs", f"{name}.log")).parent.mkdir(parents=True, exist_ok=True)
    if not os.fork():
        os._exit(job.main([str(log), "--results", plan.root, "--run", plan.outline.run]))
    if os.wait()[1]:
        sys.exit(1)

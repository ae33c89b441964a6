"""Snakemake's command line, run in forks of one process: its imports take most of a dry run."""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path


def snakemake(folder, arguments):
    # A fork of pytest itself would inherit torch's threads and other tests' imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "snakemake.cli", "snakemake.workflow"])
    with tempfile.NamedTemporaryFile("r") as log:
        # The fork runs this file by its path, since only pytest can import it by its name.
        names = {"CALL": (folder, arguments, log.name)}
        process = context.Process(target=runpy.run_path, args=(__file__, names, "fork"))
        process.start()
        process.join()
        assert process.exitcode == 0, log.read()[-6000:]


def run_here(folder, arguments, log):
    os.chdir(folder)
    with Path(log).open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    sys.argv = ["snakemake", *map(str, arguments)]
    runpy.run_module("snakemake", run_name="__main__")


if __name__ == "fork":
    run_here(*globals()["CALL"])

"""List the results that a study's config no longer needs, and with --delete remove them."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from extsum.cli.arguments import add_config_arguments, study_config

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("--delete", action="store_true", help="remove what is listed")


def run(arguments: Namespace) -> None:
    from extsum.engine.cache.unneeded import delete, find_unneeded, freed_bytes
    from extsum.engine.supervision import slurm
    from extsum.engine.supervision.claims import only_run, run_claim
    from extsum.study.needed import needed_targets
    from extsum.study.plan import StudyPlan

    names = [file.name for file in arguments.configfile]
    plan = StudyPlan(study_config(arguments.configfile, arguments.config), names)
    with ExitStack() as stack:
        if arguments.delete and Path(plan.root).is_dir():
            stack.enter_context(only_run(run_claim(plan.root), log.warning))
            slurm.wait_for_jobs(slurm.note_in(plan.root), log.warning)
        if not (groups := find_unneeded(plan, needed_targets(plan))):
            print(f"The config needs all that extsum has made in {plan.root}.")
            return
        print(f"In {plan.root}, the config no longer needs:")
        for group in groups:
            print(f"{group.number:>7,} {group.title}, such as {group.paths[0]}")
        megabytes = f"{freed_bytes(groups) / 1e6:,.1f} MB"
        if arguments.delete:
            delete(groups, plan.root)
            print(f"Deleted them, which freed {megabytes}.")
        else:
            print(f"Add --delete to remove them, and free {megabytes}.")

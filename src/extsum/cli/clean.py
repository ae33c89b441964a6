"""List the results that a study's config no longer needs, and with --delete remove them."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from extsum.config.installed import HOME

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--configfile", type=Path, nargs="+", default=[], metavar="FILE", help="as for snakemake"
    )
    parser.add_argument(
        "--config", nargs="+", default=[], metavar="KEY=VALUE", help="as for snakemake"
    )
    parser.add_argument("--delete", action="store_true", help="remove what is listed")


def run(arguments: Namespace) -> None:
    from extsum.workflow.cache.unneeded import delete, find_unneeded, freed_bytes
    from extsum.workflow.config_files import read_config
    from extsum.workflow.plan import Plan
    from extsum.workflow.supervision import slurm
    from extsum.workflow.supervision.claims import only_run, run_claim

    base = Path("config.yaml") if Path("config.yaml").exists() else HOME / "config.yaml"
    plan = Plan(read_config([base, *arguments.configfile], arguments.config))
    with ExitStack() as stack:
        if arguments.delete and Path(plan.root).is_dir():
            stack.enter_context(only_run(run_claim(plan.root), log.warning))
            slurm.wait_for_jobs(slurm.note_in(plan.root), log.warning)
        if not (groups := find_unneeded(plan)):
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

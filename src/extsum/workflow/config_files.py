"""The config as the user meant it, from the files that Snakemake has merged."""

from collections.abc import Mapping
from typing import Any

from snakemake.common.configfile import load_configfile

from extsum.config.files import without_replaced_keys


def layered_config(workflow: Any, merged: Mapping[str, Any]) -> dict[str, Any]:
    given = workflow.config_settings
    # Snakemake lists the command line's files first, though they win over the Snakefile's.
    files = [*workflow.configfiles[len(given.configfiles) :], *given.configfiles]
    return without_replaced_keys(merged, [*map(load_configfile, files), given.config])

"""Giving GPUs to the rules that use `device`, and fitting a local run to the machine."""

from collections.abc import Callable
from typing import Any

from extsum.workflow.machine import usable_cpus, usable_memory_mb

GPU_RESOURCES = ("gpu", "gpu_model", "gres")
# They use `device`, and ask for whatever GPU the profile gives to `train`.
GPU_RULES = ("train", "encode", "check_gpu")


def assign_gpus(workflow: Any, device: str, say: Callable[[str], None]) -> None:
    settings = workflow.resource_settings
    given = settings.overwrite_resources.get("train", {})
    if not any(name in given for name in GPU_RESOURCES):
        return
    if device == "cpu":
        say("`device` is cpu, so training asks for no GPU. Set it to cuda or auto to use one.")
    defaults = dict((settings.default_resources or {}).items())
    for rule in map(workflow.get_rule, filter(workflow.is_rule, GPU_RULES)):
        if device == "cpu":
            for name in (*GPU_RESOURCES, "slurm_partition"):
                rule.resources[name] = defaults.get(name)
        else:
            for name in given.keys() - {"mem_mb", "runtime"}:
                rule.resources[name] = given[name]


def fit_to_machine(workflow: Any, say: Callable[[str], None]) -> None:
    """More jobs than CPUs would only take memory. No result depends on `--cores`."""
    # With both --cores and --jobs, Snakemake counts the jobs alone.
    name = "_cores" if workflow.nodes is None else "_nodes"
    if workflow.global_resources[name].value > (cpus := usable_cpus()):
        say(f"Using the {cpus} CPU{'s' * (cpus != 1)} that this machine gives, and no more.")
        workflow.register_resource(name, cpus)
    if workflow.global_resources.get("mem_mb").value is None:
        workflow.register_resource("mem_mb", max(int(0.9 * usable_memory_mb()), 1))

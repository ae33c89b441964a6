import re

import pytest

from extsum.config import machine
from extsum.config.plan import Plan
from extsum.config.resources import Estimator
from tests.studies import Study

TRAIN = {"corpus": "mine", "system": "avg-rnn", "seed": "1"}
SITE = [
    *("--default-resources", "slurm_partition=short"),
    *("--set-resources", "train:gres=gpu:1", "train:slurm_partition=gpus", "embed:mem=7GB"),
    *("--resources", "runtime=12"),
]


@pytest.mark.parametrize("rule", ["train", "a_new_rule"])
def test_needs_follow_the_input_and_double_with_each_attempt(tmp_path, monkeypatch, rule):
    monkeypatch.chdir(tmp_path)
    estimator = Estimator(Plan(Study.small(tmp_path, training={"epochs": 50}).config))
    (ids := tmp_path / "results/corpora/mine/words/ids.arrow").parent.mkdir(parents=True)
    estimates = (estimator.memory_mb, estimator.minutes)
    small = [estimate(rule, TRAIN, [str(ids)], 1) for estimate in estimates]
    with ids.open("wb") as file:
        file.truncate(10**9)
    for estimate, before in zip(estimates, small, strict=True):
        assert estimate(rule, TRAIN, [str(ids)], 1) > 2 * before
        assert estimate(rule, TRAIN, [str(ids)], 3) == 4 * estimate(rule, TRAIN, [str(ids)], 1)


@pytest.mark.parametrize(("device", "on_gpus"), [("cpu", set()), ("auto", {"train", "check_gpu"})])
def test_what_the_rules_ask_for(tmp_path, device, on_gpus):
    printed = Study.small(tmp_path, device=device).snakemake("all", "check_gpu", "-n", *SITE)
    found = re.findall(r"rule (\w+):\n(?:    .*\n)*?    resources: (.*)", printed)
    asked = {rule: dict(re.findall(r"(\w+)=([^,]*)", line)) for rule, line in found}
    del asked["all"]
    assert {rule for rule in asked if "gres" in asked[rule]} == on_gpus
    assert {rule for rule in asked if asked[rule]["slurm_partition"] != "short"} == on_gpus
    assert all(int(one["mem_mb"]) and 0 < int(one["runtime"]) <= 12 for one in asked.values())
    assert asked["embed"]["mem_mb"] == "7000"
    assert ("asks for no GPU" in printed) == (device == "cpu")


@pytest.mark.parametrize(
    "files",
    [
        {
            "membership": "0::/a/b",
            "a/cpu.max": "50000 100000",
            "a/memory.max": "3000000",
            "a/b/cpu.max": "max 100000",
            "a/b/memory.max": "max",
        },
        {
            "membership": "4:memory:/a\n2:cpu,cpuacct:/not/mounted/here",
            "cpu,cpuacct/cpu.cfs_quota_us": "100000",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
            "memory/a/memory.limit_in_bytes": "3000000",
        },
    ],
)
def test_a_containers_limits_count(tmp_path, monkeypatch, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    assert (machine.usable_cpus(), machine.usable_memory_mb()) == (1, 3)

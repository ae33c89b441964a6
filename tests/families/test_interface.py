"""A family is one folder and one line, and nothing outside it asks for it by name."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import torch

from extsum.families import FAMILIES
from extsum.families.kedzie.encoders.averaging import AveragingEncoder
from extsum.families.kedzie.extractors import EXTRACTORS
from extsum.families.kedzie.network import Tagger
from extsum.nn.embedding import Embedding
from extsum.study.study import Study as Resolved
from tests.families.test_neusum import batch
from tests.report.pages import findings
from tests.studies import ROOT, Study, edited_package


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    line = 'FAMILIES = {\n    "toy": "extsum.families.toy",'
    env = edited_package(folder, "families/__init__.py", "FAMILIES = {", line)
    shutil.copytree(Path(__file__).with_name("toy"), folder / "src/extsum/families/toy")
    study = Study.small(
        folder / "study",
        systems={"wide": {"base": "toy", "toy": {"hidden": 9}}},
        experiments={"small": {"systems": ["lead", "toy", "wide"], "control": "lead"}},
    )
    study.env = env
    return study.run(env=env)


def test_a_toy_family_is_in_the_table_and_the_report(toy):
    assert toy.row("small", "toy")["control"] == toy.row("small", "wide")["control"] == "lead"
    page = toy.results / "report.html"
    assert "Using toy in place of lead" in findings(page, "mine")[0][1]
    assert "<dt>toy.hidden</dt><dd>4; 9 for wide</dd>" in page.read_text()


def test_the_trainer_takes_its_optimiser_and_schedule(toy):
    log = (toy.results / "logs/train/mine/toy/1.log").read_text()
    rates = [float(rate) for rate in re.findall(r"descends at (\S+)", log)]
    assert rates == pytest.approx([0.01 * (8 - step) / 8 for step in range(8)], abs=1e-4)


def test_its_run_summarises_as_in_the_workflow(toy):
    document = pl.read_parquet(toy.results / "corpora/mine/test.parquet").row(0, named=True)
    command = [Path(sys.executable).with_name("extsum"), "summarize", "--json", "--tokenized"]
    command += ["--line-breaks", "sentence", "--model", "results/models/mine/wide/1"]
    text = "\n".join(document["sentences"]).encode()
    printed = subprocess.check_output(command, input=text, cwd=toy.folder, env=os.environ | toy.env)
    picks = pl.read_parquet(toy.results / "predictions/mine/wide/test.parquet")["picks"]
    assert json.loads(printed)["picks"] == picks[0].to_list()


def test_no_code_outside_a_family_tests_or_imports_its_name():
    package = ROOT / "src" / "extsum"
    for path in package.rglob("*.py"):
        if path.is_relative_to(package / "families") or path.parent.name == "upgrade":
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and path.parent.name != "cli":
                assert not node.module.startswith(tuple(f"{at}." for at in FAMILIES.values())), path
            if isinstance(node, ast.Compare | ast.Subscript | ast.Match):
                texts = {one.value for one in ast.walk(node) if isinstance(one, ast.Constant)}
                assert not texts & FAMILIES.keys(), (path, node.lineno)


def test_a_new_built_in_extractor_gets_teacher_forcing(monkeypatch):
    monkeypatch.setitem(EXTRACTORS, "new", EXTRACTORS["cheng-lapata"])
    study = Resolved({"run": {"corpora": ["mine"]}, "corpora": {"mine": {}}})
    assert study.find_recipe("mine", "avg-new").training["teacher_forcing"] == 0.5
    assert "teacher_forcing" not in study.find_recipe("mine", "avg-rnn").training


def test_a_subclass_of_the_averaging_encoder_is_called():
    class Doubling(AveragingEncoder):
        def forward(self, words, sentences):
            return 2 * sentences.mean(words)

    embedding, documents = Embedding(torch.randn(5, 3), False, 0), batch([[[1, 2], [3]]])
    plain, doubled = (
        Tagger(embedding, kind(3, 0), None).encode(documents)
        for kind in (AveragingEncoder, Doubling)
    )
    torch.testing.assert_close(doubled, 2 * plain)

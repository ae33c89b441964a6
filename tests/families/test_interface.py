"""What a family may rely on, and that nothing outside it asks for it by name."""

import ast
import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from extsum.errors import InputError
from extsum.families import FAMILIES
from extsum.families.kedzie.encoders.averaging import AveragingEncoder
from extsum.families.kedzie.extractors import EXTRACTORS
from extsum.families.kedzie.network import Tagger
from extsum.families.ranker_family import RankerFamily
from extsum.families.trained_ranker import TrainedRanker, load_packed, save_packed
from extsum.io.versions import FORMAT_VERSION
from extsum.nn.embedding import Embedding
from extsum.study.study import Study as Resolved
from extsum.study.system import Kind, System, Variant
from tests.families.test_neusum import batch
from tests.studies import ROOT


def test_no_code_outside_a_family_tests_or_imports_its_name():
    package = ROOT / "src" / "extsum"
    for path in package.rglob("*.py"):
        if path.is_relative_to(package / "families") or path.parent.name == "upgrade":
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and path.parent.name != "cli":
                assert not node.module.startswith(tuple(f"{at}." for at in FAMILIES.values())), path
            if isinstance(node, ast.Compare | ast.Subscript | ast.Match):
                texts = {at.value for at in ast.walk(node) if isinstance(at, ast.Constant)}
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


class Notes(TrainedRanker):
    def fit(self, train, valid):
        raise NotImplementedError

    def save(self, folder):
        (folder / "empty").touch()
        (folder / "trees").mkdir()
        (folder / "trees" / "first.txt").write_text("é")

    def load(self, folder):
        self.found = {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_ranker_loads_the_files_that_it_saved(tmp_path):
    save_packed(Notes(), path := tmp_path / "model.safetensors")
    load_packed(ranker := Notes(), path)
    assert ranker.found == {"empty": "", "first.txt": "é"}
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(InputError, match="damaged or cut off"):
        load_packed(ranker, path)


def test_a_saved_run_unpacks_no_file_outside_its_folder(tmp_path):
    metadata = {"extsum": json.dumps({"format_version": FORMAT_VERSION})}
    arrays = {str(outside := tmp_path / "outside"): np.zeros(1, np.uint8)}
    save_file(arrays, path := tmp_path / "model.safetensors", metadata)
    with pytest.raises(InputError, match="outside its own folder"):
        load_packed(Notes(), path)
    assert not outside.exists()


@pytest.mark.parametrize("variant", [Variant(learned=True), Variant(shuffled=True)])
def test_a_family_that_reads_documents_refuses_the_variants_of_networks(variant):
    class Plain(RankerFamily):
        def systems(self, config):
            return []

    system = System("plain", "plain", Kind.MODEL, variant=Variant(blocking=True))
    Plain("plain").check_variant(system)
    with pytest.raises(InputError, match=variant.endings()[0]):
        Plain("plain").check_variant(replace(system, variant=variant))

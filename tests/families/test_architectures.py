import itertools
from pkgutil import resolve_name

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from extsum.families.kedzie.encoders import ENCODERS
from extsum.families.kedzie.extractors import EXTRACTORS
from extsum.nn.ragged import Ragged
from extsum.study.built_in import PAPER_ENCODERS, PAPER_EXTRACTORS
from tests.families import plain_models

PAPER = {
    "encoder_size": 300,
    "filter_maps": [25, 25, 50, 50, 50, 50],
    "extractor_size": 300,
    "mlp_size": 100,
    "position_size": 16,
}
SMALL = {
    "encoder_size": 4,
    "filter_maps": [2, 3, 0, 2, 1, 3],
    "extractor_size": 5,
    "mlp_size": 8,
    "position_size": 3,
}
SIZE = 6

# The trainable parameters of the authors' release, with fixed embeddings of 200 dimensions.
RELEASE = {
    "rnn": {"avg": 963_801, "rnn": 2_587_401, "cnn": 1_249_051},
    "seq2seq": {"avg": 1_927_601, "rnn": 4_271_601, "cnn": 2_302_901},
    "cheng-lapata": {"avg": 964_001, "rnn": 2_588_001, "cnn": 1_249_301},
    "summarunner": {"avg": 994_930, "rnn": 2_618_530, "cnn": 1_280_180},
}

pairs = pytest.mark.parametrize(
    ("encoder", "extractor"), [*itertools.product(PAPER_ENCODERS, PAPER_EXTRACTORS)]
)
forcing = pytest.mark.parametrize("forced", [False, True], ids=["free", "forced"])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def build(entry, size, settings):
    path, names = entry
    options = {name: settings[name] for name in names}
    return resolve_name(path)(input_size=size, dropout=0.25, **options)


def small(entry, size=SIZE):
    """Every weight is drawn afresh, or biases of zero would hide mistakes."""
    model = build(entry, size, SMALL).double().eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model


def small_pair(encoder, extractor):
    encoder = small(ENCODERS[encoder])
    return torch.nn.ModuleList([encoder, small(EXTRACTORS[extractor], encoder.output_size)])


def vectors(count):
    return torch.randn(count, SIZE, dtype=torch.float64, requires_grad=True)


def run(pair, documents, forced, device="cpu"):
    """Score documents that are lists of sentences, each a tensor of word vectors."""
    sentences = [sentence for document in documents for sentence in document]
    words = torch.cat(sentences).to(device)
    h = pair[0](words, Ragged([len(sentence) for sentence in sentences], device))
    labels = torch.stack([sentence[0, 0] > 0 for sentence in sentences]).to(h) if forced else None
    return pair[1](h, Ragged([len(document) for document in documents], device), labels)


def assert_same_function(actual, expected, inputs):
    assert_close(actual, expected)
    direction = torch.randn_like(actual)
    gradients = [torch.autograd.grad(output, inputs, direction) for output in (actual, expected)]
    assert_close(*gradients)
    assert all(gradient.any() for gradient in gradients[0])


@pairs
def test_parameter_counts(encoder, extractor):
    first = build(ENCODERS[encoder], 200, PAPER)
    second = build(EXTRACTORS[extractor], first.output_size, PAPER)
    count = sum(p.numel() for p in (*first.parameters(), *second.parameters()))
    # The release's SummaRunner has a padding row in each of its two tables, and a bias in the
    # content term that only adds to the one of Equation 33.
    redundant = 2 * 16 + 1 if extractor == "summarunner" else 0
    assert count == RELEASE[extractor][encoder] - redundant


@pytest.mark.parametrize("name", PAPER_ENCODERS)
def test_encoders_follow_the_equations(name):
    model, sentences = small(ENCODERS[name]), Ragged([3, 1, 9, 6, 5, 7, 9, 2])
    words = vectors(sentences.bounds[-1])
    expected = [plain_models.ENCODERS[name](model, list(w)) for w in sentences.split(words)]
    actual = model(words, sentences)
    assert actual.shape == (len(sentences), model.output_size)
    assert_same_function(actual, torch.stack(expected), [words, *model.parameters()])


@forcing
@pytest.mark.parametrize("name", PAPER_EXTRACTORS)
def test_extractors_follow_the_equations(name, forced):
    model, documents = small(EXTRACTORS[name]), Ragged([5, 1, 53, 2, 6, 5])
    h = vectors(documents.bounds[-1])
    labels = torch.randint(2, (len(h),)).double()
    expected = [
        logit
        for own, y in zip(documents.split(h), documents.split(labels), strict=True)
        for logit in plain_models.EXTRACTORS[name](model, list(own), y if forced else None)
    ]
    actual = model(h, documents, labels if forced else None)
    assert_same_function(actual, torch.stack(expected), [h, *model.parameters()])


@pairs
@forcing
def test_scores_do_not_depend_on_the_batch(encoder, extractor, forced):
    pair = small_pair(encoder, extractor)
    shapes = [[4, 2], [1], [12, 1, 7, 3, 8], [1, 1, 1], [9]]
    documents = [[vectors(words) for words in shape] for shape in shapes]
    alone = torch.cat([run(pair, [document], forced) for document in documents])
    assert_close(run(pair, documents, forced), alone)


@pairs
@forcing
def test_a_document_of_one_word_trains(encoder, extractor, forced):
    pair = small_pair(encoder, extractor).train()
    logits = run(pair, [[vectors(1)]], forced)
    assert logits.shape == (1,)
    assert logits.isfinite().all()
    assert all(g.isfinite().all() for g in torch.autograd.grad(logits, list(pair.parameters())))


@pairs
@forcing
def test_nothing_is_read_back_from_the_device(encoder, extractor, forced):
    """Tensors on the meta device have no values, so any wait for one raises."""
    pair = small_pair(encoder, extractor).to("meta")
    logits = run(pair, [[vectors(2)], [vectors(7), vectors(1)]], forced, "meta")
    assert logits.shape == (3,)


def test_each_control_sees_only_what_it_should():
    h, whole, halves = vectors(6), Ragged([6]), Ragged([3, 3])
    by_place, by_sentence = (small(EXTRACTORS[f"{name}-only"]) for name in ("position", "sentence"))
    assert_close(by_place(h, halves), by_place(vectors(3), Ragged([3])).repeat(2))
    assert_close(by_sentence(h, whole), by_sentence(h.flip(0), halves).flip(0))
    assert len(by_place(h, whole).unique()) == len(by_sentence(h, whole).unique()) == 6


@pytest.mark.parametrize(("name", "dropped"), [("avg", 0), ("rnn", 0.25), ("cnn", 0.25)])
def test_dropout_of_encoders(name, dropped):
    model, words, sentences = small(ENCODERS[name]), vectors(3000), Ragged(np.full(500, 6))
    live = model(words, sentences) != 0
    zeros = model.train()(words, sentences)[live] == 0
    assert zeros.double().mean().item() == pytest.approx(dropped, abs=0.03)


@forcing
@pytest.mark.parametrize(
    ("name", "units"),
    [
        ("rnn", 600 + 100),
        ("seq2seq", 1200 + 100),
        ("cheng-lapata", 600 + 100),
        ("summarunner", 600),
    ],
)
def test_dropout_of_extractors(name, units, forced):
    model, seen = build(EXTRACTORS[name], SIZE, PAPER), []
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.register_forward_hook(lambda _, inputs, output: seen.append(output.numel()))
    model(torch.randn(5, SIZE), Ragged([2, 3]), torch.ones(5) if forced else None)
    assert sum(seen) == 5 * units


@pytest.mark.parametrize(
    "entry", [ENCODERS["rnn"], ENCODERS["cnn"], *EXTRACTORS.values()], ids=lambda entry: entry[0]
)
def test_initial_deviations(entry):
    for name, parameter in build(entry, 200, PAPER).named_parameters():
        if "bias" in name:
            assert not parameter.any(), name
            continue
        if name == "begin":
            expected = 1
        elif name == "novelty":
            expected = 0.014
        elif name.startswith("filters"):
            width, maps, _ = parameter.shape
            expected = (2 / (200 * width * (1 + maps))) ** 0.5
        else:
            expected = (2 / sum(parameter.shape)) ** 0.5
        four_errors = 4 / (2 * parameter.numel()) ** 0.5
        assert parameter.std().item() == pytest.approx(expected, rel=four_errors), name

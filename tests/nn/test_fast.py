"""The fast layers, and the GPU's, against the plain ones that float64 selects."""

from copy import deepcopy
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from extsum.families.kedzie.encoders import ENCODERS
from extsum.families.kedzie.extractors import EXTRACTORS
from extsum.families.kedzie.learner import TaggerLearner
from extsum.nn import layers
from extsum.nn.embedding import Embedding
from extsum.nn.fast import attention, looped, products
from extsum.nn.fast.gru import _tanh
from extsum.nn.layers import Dropout, with_fast_products
from extsum.nn.network import Batch
from extsum.nn.ragged import Ragged
from extsum.study.built_in import PAPER_ENCODERS, PAPER_EXTRACTORS

SIZES = {
    "encoder_size": 9,
    "filter_maps": [3, 17, 4],
    "extractor_size": 19,
    "mlp_size": 5,
    "position_size": 2,
}
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
ROUTES = pytest.mark.parametrize(
    "device", ["small", "large", pytest.param("cuda", marks=NO_GPU)], indirect=True
)


def described(encoder, extractor, learned):
    def part(name, table):
        return {"name": name, "options": {key: SIZES[key] for key in table[name][1]}}

    model = {"encoder": part(encoder, ENCODERS), "extractor": part(extractor, EXTRACTORS)}
    model |= {"dropout": 0.0, "embeddings": {"learned": learned, "dropout": 0.0}}
    return model


def batch(device):
    rng = np.random.default_rng(0)
    documents = Ragged(np.array([60, 1, 9]), device)
    sentences = Ragged(rng.integers(1, 8, 70), device)
    tokens = sentences.tensor(rng.permutation(500)[: sentences.bounds[-1]].astype(np.int32))
    return Batch(tokens, sentences, documents, np.arange(3), np.arange(70))


@pytest.fixture
def device(request, monkeypatch):
    """A processor's large products take other routes, whose limits are lowered here."""
    if request.param == "large":
        monkeypatch.setattr(products, "PREFERS_ONEDNN", torch.backends.mkldnn.is_available())
        monkeypatch.setattr(products, "WORTH_A_CALL", 50)
        monkeypatch.setattr(layers, "ROWS_AT_ONCE", 100)
        monkeypatch.setattr(looped, "FEWEST_WEIGHTS", 1)
    return "cuda" if request.param == "cuda" else "cpu"


@ROUTES
@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize("extractor", PAPER_EXTRACTORS)
@pytest.mark.parametrize("encoder", PAPER_ENCODERS)
def test_values_and_gradients_equal_the_plain_ones(encoder, extractor, learned, device):
    torch.manual_seed(0)
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    fast = TaggerLearner(described(encoder, extractor, learned), {}).network(torch.randn(500, 11))
    for parameter in fast.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    results = []
    for network, where in ((deepcopy(fast).double(), "cpu"), (fast.to(device), device)):
        logits = network(batch(where))
        logits.sin().sum().backward()
        results.append([t.cpu().float() for t in (logits, *(p.grad for p in network.parameters()))])
    torch.testing.assert_close(*results, atol=2e-4, rtol=2e-4)


@ROUTES
@pytest.mark.parametrize("extractor", PAPER_EXTRACTORS)
@pytest.mark.parametrize("encoder", PAPER_ENCODERS)
def test_bfloat16_gives_nearly_the_same_scores_and_finite_gradients(encoder, extractor, device):
    torch.manual_seed(0)
    network = (
        TaggerLearner(described(encoder, extractor, True), {})
        .network(torch.randn(500, 11))
        .to(device)
    )
    with torch.autocast(device, torch.bfloat16):
        logits = network(batch(device)).float()
    logits.sum().backward()
    torch.testing.assert_close(logits, network(batch(device)), atol=0.15, rtol=0.05)
    assert all(parameter.grad.isfinite().all() for parameter in network.parameters())


@pytest.mark.parametrize("device", ["large"], indirect=True)
@pytest.mark.parametrize("shape", [(1, 30), (3, 7, 30), (67, 30), (0, 30)])
def test_a_librarys_model_keeps_its_weights_values_and_gradients(shape, device):
    torch.manual_seed(0)
    layers = torch.nn.Linear(30, 40), torch.nn.ReLU(inplace=True), torch.nn.Linear(40, 20, False)
    plain, x = torch.nn.Sequential(*layers), torch.randn(shape, requires_grad=True)
    fast = with_fast_products(deepcopy(plain))
    assert fast.state_dict().keys() == plain.state_dict().keys()
    results = [
        [y := model(x), *torch.autograd.grad(y.sin().sum(), [x, *model.parameters()])]
        for model in (plain, fast)
    ]
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("shape", [(300, 900), (301, 200)])
def test_a_few_rows_are_multiplied_in_pairs_with_the_same_result(count, shape, monkeypatch):
    monkeypatch.setattr(products, "IN_PAIRS", (2, 4))
    torch.manual_seed(0)
    rows, matrix, out = (
        torch.randn(count, shape[0]),
        torch.randn(shape),
        torch.ones(count, shape[1]),
    )
    multiplier = products.Multiplier(matrix)
    multiplier.write(rows, out)
    multiplier.add(rows, out)
    torch.testing.assert_close(out, 2 * rows @ matrix, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    ("lengths", "rows"), [([3] * 9, [9, 9, 9]), ([40, 2], [40, 2]), ([4, 5], [9])]
)
def test_an_encoder_takes_many_words_in_parts_of_whole_sentences(lengths, rows, monkeypatch):
    monkeypatch.setattr(layers, "ROWS_AT_ONCE", 10)
    layer, words = layers.Gru(3, 4, bidirectional=True), torch.randn(sum(lengths), 3)
    whole = layer(words, sentences := Ragged(np.array(lengths)))[1]
    monkeypatch.setattr(layers.gru, "gru", calls := Mock(wraps=layers.gru.gru))
    torch.testing.assert_close(layer.final(words, sentences), whole)
    assert [len(call.args[0]) for call in calls.call_args_list] == rows


def test_attention_is_the_same_by_plain_products_and_by_the_fused_kernel(monkeypatch):
    torch.manual_seed(0)
    queries, keys = torch.randn(2, 3, 1, 7, 5, requires_grad=True)
    mask = (torch.arange(7) < torch.tensor([7, 1, 4])[:, None])[:, None, None]
    results = []
    for most in (10**6, 0):
        monkeypatch.setattr(attention, "MOST_SCORES", most)
        context = attention.attend(queries, keys, keys, mask)
        results.append([context, *torch.autograd.grad(context.sin().sum(), [queries, keys])])
    torch.testing.assert_close(*results)


def test_tanh_is_as_exact_as_float32_and_keeps_nan():
    x = np.linspace(-30, 30, 6001, dtype=np.float32)
    np.testing.assert_allclose([_tanh(value) for value in x], np.tanh(x), rtol=0, atol=3e-7)
    assert np.isnan(_tanh(np.float32("nan")))


def test_dropout_is_fair_independent_and_the_same_backwards():
    torch.manual_seed(0)
    x = torch.ones(2000, 100, requires_grad=True)
    y, again = Dropout(0.25)(x), Dropout(0.25)(x)
    y.sum().backward()
    assert x.grad.equal(y)
    assert y.unique().tolist() == pytest.approx([0, 4 / 3])
    kept = y > 0
    assert (kept.float().mean(0) - 0.75).abs().max() < 0.04
    for both in (kept[1:] & kept[:-1], kept[:, 1:] & kept[:, :-1], kept & (again > 0)):
        assert both.float().mean().item() == pytest.approx(0.75**2, abs=0.005)


def test_dropout_fused_with_averaging_equals_one_after_the_other():
    embedding, own = Embedding(torch.randn(500, 11), False, 0.25), batch("cpu")
    torch.manual_seed(1)
    fused = embedding(own.tokens, own.sentences)
    torch.manual_seed(1)
    words = embedding(own.tokens)
    torch.testing.assert_close(fused, own.sentences.mean(words))
    assert (words == 0).float().mean().item() == pytest.approx(0.25, abs=0.03)

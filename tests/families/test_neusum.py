import numpy as np
import pytest
import torch

from extsum.families.neusum.learner import NeuSumLearner
from extsum.families.neusum.network import kl_loss, target_distribution
from extsum.nn.network import Batch
from extsum.nn.ragged import Ragged

DOCUMENTS = [[[1, 2, 3], [4], [5, 6], [7, 8, 9, 1], [2, 2]], [[3]], [[9, 8], [7, 6, 5]]]


def network(adaptive, seed=0):
    torch.manual_seed(seed)
    options = {"extractor_size": 5, "mlp_size": 4, "document_dropout": 0.2, "steps": 3}
    model = {
        "dropout": 0.3,
        "embeddings": {"learned": False, "dropout": 0.0},
        "encoder": {"name": "rnn", "options": {"encoder_size": 3}},
        "extractor": {"name": "neusum", "options": options | {"adaptive": adaptive}},
    }
    net = NeuSumLearner(model, {}).network(torch.randn(10, 6)).eval()
    for parameter in net.parameters():
        parameter.data += 0.5 * torch.randn_like(parameter)
    return net


def batch(documents):
    sentences = [sentence for document in documents for sentence in document]
    tokens = torch.tensor([token for sentence in sentences for token in sentence])
    shapes = (Ragged(np.array([len(part) for part in parts])) for parts in (sentences, documents))
    return Batch(tokens, *shapes, np.arange(len(documents)), np.arange(len(sentences)))


def transcription(net, document, gains):
    """One document, straight from the equations. Returns its picks and its loss."""
    finals = [net.encoder.gru.gru(net.embedding.table[sentence])[1] for sentence in document]
    s, _ = net.document_encoder.gru(torch.stack([final.flatten() for final in finals]))
    h, x = torch.tanh(net.W_m(s[0, 5:])), torch.zeros(10)
    picks, loss = [], 0
    for t in range(3):
        candidates = {i: s[i] for i in range(len(document)) if i not in picks}
        if net.adaptive and t:
            candidates["stop"] = net.stop
        if not candidates:
            break
        h = net.cell(x, h)
        delta = [net.W_s(torch.tanh(net.W_q(h) + net.W_d(s_i))) for s_i in candidates.values()]
        P = torch.cat(delta).softmax(0)
        g = torch.tensor([0.0 if i == "stop" else gains[t, i] for i in candidates])
        Q = (20 * (g - g.min()) / (g.max() - g.min()) if g.max() > g.min() else 0 * g).softmax(0)
        loss += (Q * (Q / P).log()).sum()
        if (best := list(candidates)[P.argmax()]) == "stop":
            break
        picks.append(best)
        x = s[best]
    return picks, loss


@pytest.mark.parametrize("adaptive", [False, True])
def test_picks_loss_and_gradients_equal_a_transcription(adaptive):
    lengths = set()
    for seed in range(8):
        net, gains = network(adaptive, seed), torch.randn(3, 3, 5)
        picks, losses = zip(*map(transcription, [net] * 3, DOCUMENTS, gains), strict=True)
        decisions = net(batch(DOCUMENTS))
        assert [[i for i in own if i >= 0] for own in decisions.picks.tolist()] == list(picks)
        loss, weights = (
            kl_loss(decisions, gains, 20),
            [p for p in net.parameters() if p.requires_grad],
        )
        ours, theirs = (
            [total, *torch.autograd.grad(total, weights)] for total in (loss, sum(losses) / 3)
        )
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)
        lengths.add(len(picks[0]))
    assert lengths >= {1, 3} if adaptive else lengths == {3}


@torch.no_grad()
def test_scores_do_not_depend_on_the_batch_and_no_sentence_is_picked_twice():
    net = network(adaptive=False)
    for document, ranking in zip(DOCUMENTS, net.rank(batch(DOCUMENTS)), strict=True):
        (alone,) = net.rank(batch([document]))
        np.testing.assert_allclose(ranking.scores, alone.scores, atol=1e-6)
        assert ranking.order.tolist() == alone.order.tolist()
        assert sorted(ranking.order) == list(range(len(document)))
        assert ranking.most == min(3, len(document))


def test_the_model_follows_a_given_history():
    history = torch.tensor([[4, 0, 2], [0, -1, -1], [1, -1, -1]])
    decisions = network(adaptive=True)(batch(DOCUMENTS), history)
    assert decisions.picks.equal(history)
    assert decisions.allowed.sum(2).tolist() == [[5, 5, 4], [1, 1, 0], [2, 2, 0]]


def test_equal_gains_give_a_uniform_target():
    allowed = torch.tensor([True, False, True])
    assert target_distribution(torch.full([3], 0.2), allowed, 20).exp().tolist() == [0.5, 0, 0.5]

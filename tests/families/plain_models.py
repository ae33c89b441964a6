"""Kedzie et al.'s equations, one vector at a time. Each function reads a module's weights."""

import math

import torch


def gru(layer, inputs, state=None, backward=False):
    """Return the state at each input, in the inputs' order."""
    W, U, b, c = (
        getattr(layer.gru, f"{name}_l0{'_reverse' * backward}").chunk(3)
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    state = torch.zeros_like(b[0]) if state is None else state
    states = []
    for x in reversed(inputs) if backward else inputs:
        reset = torch.sigmoid(W[0] @ x + b[0] + U[0] @ state + c[0])
        update = torch.sigmoid(W[1] @ x + b[1] + U[1] @ state + c[1])
        new = torch.tanh(W[2] @ x + b[2] + reset * (U[2] @ state + c[2]))
        state = (1 - update) * new + update * state
        states.append(state)
    return states[::-1] if backward else states


def joined(left, right):
    return [torch.cat(pair) for pair in zip(left, right, strict=True)]


def affine(layer, x):
    return layer.weight @ x + layer.bias


def mlp(layer, x):
    return affine(layer.V, torch.relu(affine(layer.U, x)))[0]


def averaging_encoder(model, w):
    return sum(w) / len(w)


def rnn_encoder(model, w):
    return torch.cat([gru(model.gru, w)[-1], gru(model.gru, w, backward=True)[0]])


def cnn_encoder(model, w):
    h = []
    for W in model.filters:
        k, maps, _ = W.shape
        s = [*w, *[torch.zeros_like(w[0])] * (k - len(w))]
        for m in range(maps):
            b = model.bias[len(h)]
            a = [b + sum(W[j, m] @ s[i + j] for j in range(k)) for i in range(len(s) - k + 1)]
            h.append(max(torch.relu(a_i) for a_i in a))
    return torch.stack(h)


def rnn_extractor(model, h, y):
    z = joined(gru(model.gru, h), gru(model.gru, h, backward=True))
    return [mlp(model.mlp, z_i) for z_i in z]


def seq2seq(model, h, y):
    forward, backward = gru(model.encoder, h), gru(model.encoder, h, backward=True)
    z = joined(forward, backward)
    q = joined(
        gru(model.decoder, [model.begin, *h], forward[-1])[1:],
        gru(model.decoder, [*h, model.begin], backward[0], backward=True)[:-1],
    )
    logits = []
    for q_i in q:
        weights = [torch.exp(q_i @ z_j) for z_j in z]
        context = sum(weight / sum(weights) * z_j for weight, z_j in zip(weights, z, strict=True))
        logits.append(mlp(model.mlp, torch.cat([context, q_i])))
    return logits


def cheng_lapata(model, h, y):
    z = gru(model.encoder, h)
    x, q, logits = model.begin, z[-1], []
    for i in range(len(h)):
        (q,) = gru(model.decoder, [x], q)
        logits.append(mlp(model.mlp, torch.cat([z[i], q])))
        x = (torch.sigmoid(logits[i]) if y is None else y[i]) * h[i]
    return logits


def summarunner(model, h, y):
    n = len(h)
    states = joined(gru(model.gru, h), gru(model.gru, h, backward=True))
    z = [torch.relu(affine(model.sentence, state)) for state in states]
    q = torch.tanh(affine(model.document, sum(z) / n))
    positions, W_pos = model.position.parameters()
    quartiles, W_qrt = model.quartile.parameters()
    g, logits = torch.zeros_like(q), []
    for i, z_i in enumerate(z, 1):
        content = model.content.weight[0] @ z_i
        salience = z_i @ affine(model.salience, q)
        novelty = -z_i @ model.novelty @ torch.tanh(g)
        position = W_pos[0] @ positions[min(i, 50) - 1]
        quartile = W_qrt[0] @ quartiles[math.ceil(4 * i / n) - 1]
        logits.append(content + salience + novelty + position + quartile + model.content.bias[0])
        g = g + torch.sigmoid(logits[-1]) * z_i
    return logits


ENCODERS = {"avg": averaging_encoder, "rnn": rnn_encoder, "cnn": cnn_encoder}
EXTRACTORS = {
    "rnn": rnn_extractor,
    "seq2seq": seq2seq,
    "cheng-lapata": cheng_lapata,
    "summarunner": summarunner,
}

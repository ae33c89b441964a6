"""The twelve models as plain PyTorch would have them: documents × sentences × words of padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

SIZE, MLP, DROPOUT = 300, 100, 0.25
MAPS = (25, 25, 50, 50, 50, 50)


def _recur(
    gru: nn.GRU, x: Tensor, lengths: Tensor, initial: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    packed, final = gru(pack_padded_sequence(x, lengths.cpu(), True, enforce_sorted=False), initial)
    return pad_packed_sequence(packed, True)[0], final


class Padded(nn.Module):
    def __init__(self, table: Tensor, encoder: str, extractor: str) -> None:
        super().__init__()
        self.encoder, self.extractor = encoder, extractor
        self.embedding, self.drop = nn.Embedding.from_pretrained(table), nn.Dropout(DROPOUT)
        width = table.shape[1]
        self.word_gru = nn.GRU(width, SIZE, bidirectional=True)
        self.filters = nn.ModuleList(nn.Conv1d(width, maps, k) for k, maps in enumerate(MAPS, 1))
        size = {"avg": width, "rnn": 2 * SIZE, "cnn": sum(MAPS)}[encoder]
        self.gru = nn.GRU(size, SIZE, bidirectional=extractor != "cheng-lapata")
        self.decoder = nn.GRU(size, SIZE, bidirectional=True)
        self.cell, self.begin = nn.GRUCell(size, SIZE), nn.Parameter(torch.randn(size))
        self.hidden = nn.Linear((4 if extractor == "seq2seq" else 2) * SIZE, MLP)
        self.out, self.position = nn.Linear(MLP, 1), nn.Embedding(50, 1)
        self.document, self.salience, self.novelty = (nn.Linear(MLP, MLP) for _ in range(3))

    def forward(self, tokens: Tensor, words: Tensor, sentences: Tensor) -> Tensor:
        h = self._encode(
            self.drop(self.embedding(tokens.flatten(0, 1))), words.flatten().clamp(min=1)
        )
        h = h.unflatten(0, words.shape)
        z, state = _recur(self.gru, h, sentences)
        z = self.drop(z)
        if self.extractor == "rnn":
            return self._mlp(z)
        if self.extractor == "seq2seq":
            _, state = self.decoder(self.begin.expand(1, len(h), -1), state)
            q = self.drop(_recur(self.decoder, h, sentences, state)[0])
            weights = (q @ z.mT).masked_fill(words[:, None] == 0, -torch.inf).softmax(2)
            return self._mlp(torch.cat([weights @ z, q], 2))
        if self.extractor == "cheng-lapata":
            return self._cheng_lapata(h, z, state[0])
        return self._summarunner(self.hidden(z).relu() * (words > 0)[..., None], sentences)

    def _encode(self, x: Tensor, lengths: Tensor) -> Tensor:
        if self.encoder == "avg":
            return x.sum(1) / lengths[:, None]
        if self.encoder == "cnn":
            return self.drop(torch.cat([f(x.mT).amax(2).relu() for f in self.filters], 1))
        _, final = self.word_gru(pack_padded_sequence(x, lengths.cpu(), True, enforce_sorted=False))
        return self.drop(torch.cat(final.unbind(), 1))

    def _mlp(self, x: Tensor) -> Tensor:
        return self.out(self.drop(self.hidden(x).relu()))[..., 0]

    def _cheng_lapata(self, h: Tensor, z: Tensor, q: Tensor) -> Tensor:
        x, logits = self.begin.expand(len(h), -1), []
        for h_i, z_i in zip(h.unbind(1), z.unbind(1), strict=True):
            q = self.cell(x, q)
            logits.append(self._mlp(torch.cat([z_i, self.drop(q)], 1)))
            x = logits[-1].sigmoid()[:, None] * h_i
        return torch.stack(logits, 1)

    def _summarunner(self, z: Tensor, sentences: Tensor) -> Tensor:
        q = self.salience(self.document(z.sum(1) / sentences[:, None]).tanh())
        g, logits = torch.zeros_like(q), []
        for z_i, position in zip(z.unbind(1), self.position.weight, strict=False):
            logits.append(
                self.out(z_i)[:, 0] + (z_i * (q - self.novelty(g.tanh()))).sum(1) + position
            )
            g = g + logits[-1].sigmoid()[:, None] * z_i
        return torch.stack(logits, 1)


def step(
    model: Padded, optimiser: torch.optim.Optimizer, tokens: Tensor, words: Tensor, labels: Tensor
) -> None:
    real = words > 0
    logits = model(tokens, words, real.sum(1))
    optimiser.zero_grad()
    functional.binary_cross_entropy_with_logits(logits[real], labels).backward()
    nn.utils.clip_grad_value_(model.parameters(), 5)
    optimiser.step()

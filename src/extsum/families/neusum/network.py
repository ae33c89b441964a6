"""NeuSum (Zhou et al. 2018), which scores and selects sentences jointly.

The adaptive model has one more candidate, a learned stop vector, that ends the summary.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extsum.nn.embedding import Embedding
from extsum.nn.fast.attention import BARRED
from extsum.nn.layers import Dropout, Gru, Linear, xavier
from extsum.nn.network import Batch, WordNetwork, checked_scores
from extsum.text.selection import Ranking, by_score


class Decisions(NamedTuple):
    """Candidates are a document's sentences, padding, and last of all the stop."""

    log_p: Tensor  # document × step × candidate
    allowed: Tensor  # the same shape; all false once a summary has ended
    picks: Tensor  # document × step; -1 for the stop and after it


class NeuSum(WordNetwork):
    def __init__(
        self,
        embedding: Embedding,
        encoder: nn.Module,
        input_size: int,
        extractor_size: int,
        mlp_size: int,
        document_dropout: float,
        steps: int,
        adaptive: bool,
    ) -> None:
        super().__init__(embedding, encoder)
        self.steps, self.adaptive = steps, adaptive
        self.document_encoder = Gru(input_size, extractor_size, bidirectional=True)
        self.dropout = Dropout(document_dropout)
        self.W_m = xavier(nn.Linear(extractor_size, extractor_size))
        self.cell = xavier(nn.GRUCell(2 * extractor_size, extractor_size))
        self.W_q = xavier(nn.Linear(extractor_size, mlp_size))
        self.W_d = xavier(Linear(2 * extractor_size, mlp_size, bias=False))
        self.W_s = xavier(nn.Linear(mlp_size, 1, bias=False))  # the softmax would cancel a bias
        self.stop = nn.Parameter(torch.zeros(2 * extractor_size), requires_grad=adaptive)

    def forward(self, batch: Batch, history: Tensor | None = None) -> Decisions:
        """Follow `history`, as document × step, or else the model's own best picks."""
        documents = batch.documents
        s, final = self.document_encoder(self.encode(batch), documents)
        s = self.dropout(s)
        stop = self.W_d(self.stop).expand(len(documents), 1, -1)
        keys = torch.cat([documents.pad(self.W_d(s)), stop], 1)
        last = keys.shape[1] - 1
        firsts = documents.tensor(documents.bounds[:-1])

        h = self.W_m(final[1]).tanh()  # h_0, from the backward state at the first sentence
        x = s.new_zeros(len(documents), s.shape[1])
        allowed = functional.pad(documents.mask, (0, 1))  # no summary may stop before it starts
        steps = []
        for t in range(self.steps):
            h = self.cell(x, h)
            delta = self.W_s((self.W_q(h)[:, None] + keys).tanh())[..., 0]  # δ_t(S_i)
            log_p = delta.float().masked_fill(~allowed, BARRED).log_softmax(1)  # log P_t
            pick = log_p.argmax(1) if history is None else history[:, t] % (last + 1)
            going = allowed.any(1) & (pick != last)
            steps.append((log_p, allowed, torch.where(going, pick, -1)))

            x = s.index_select(0, firsts + pick * going)
            allowed = allowed.scatter(1, pick[:, None], False)
            allowed[:, last] = self.adaptive
            allowed &= going[:, None]
        return Decisions(*(torch.stack(parts, 1) for parts in zip(*steps, strict=True)))

    def rank(self, batch: Batch) -> list[Ranking]:
        """A sentence's score is its probability at the first step."""
        decisions = self(batch)
        first = checked_scores(decisions.log_p[:, 0]).exp().numpy()
        rankings = []
        for scores, picks, length in zip(
            first, decisions.picks.cpu().numpy(), batch.documents.lengths, strict=True
        ):
            picks, rest = picks[picks >= 0], by_score(scores[:length]).order
            order = np.concatenate([picks, rest[~np.isin(rest, picks)]])
            rankings.append(Ranking(scores[:length], order, len(picks)))
        return rankings


def target_distribution(gains: Tensor, allowed: Tensor, temperature: float) -> Tensor:
    """Return log Q_t, the softmax of τ times the min-max normalised gains; uniform if all tie."""
    lowest = gains.masked_fill(~allowed, -BARRED).amin(-1, keepdim=True)
    highest = gains.masked_fill(~allowed, BARRED).amax(-1, keepdim=True)
    normalised = (gains - lowest) / (highest - lowest).clamp(min=1e-6)
    return (temperature * normalised).masked_fill(~allowed, BARRED).log_softmax(-1)


def kl_loss(decisions: Decisions, gains: Tensor, temperature: float) -> Tensor:
    """Σ_t KL(Q_t ‖ P_t), as a mean over documents. `gains` lacks the stop, whose gain is 0."""
    log_q = target_distribution(functional.pad(gains, (0, 1)), decisions.allowed, temperature)
    return (log_q.exp() * (log_q - decisions.log_p) * decisions.allowed).sum() / len(gains)

"""The layers over a document's sentence vectors (Liu and Lapata, Section 3.2)."""

from math import gcd

import torch
from torch import Tensor, nn
from torch.nn import functional

from extsum.nn.layers import Dropout
from extsum.nn.ragged import Ragged

HEADS = 8
FEED_FORWARD = 2048 / 768  # the published size, for each unit of BERT-base's


def position_embeddings(positions: Tensor, size: int) -> Tensor:
    """PosEmb: the sinusoids of Vaswani et al., which have no last position."""
    steps = torch.arange(0, size, 2, device=positions.device)
    angles = positions[:, None] * 10_000 ** (-steps / size)
    return torch.stack([angles.sin(), angles.cos()], 2).flatten(1)[:, :size]


class InterSentenceLayer(nn.Module):
    """h̃ = h + MHAtt(LN(h)), then h̃ + FFN(LN(h̃)). As in the authors' code, LN comes first."""

    def __init__(self, size: int, dropout: float, attention_dropout: float) -> None:
        super().__init__()
        self.heads, self.attention_dropout = gcd(HEADS, size), attention_dropout
        self.project = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 3 * size))
        self.join = nn.Sequential(nn.Linear(size, size), Dropout(dropout))
        hidden = round(FEED_FORWARD * size)
        self.FFN = nn.Sequential(
            nn.LayerNorm(size),
            nn.Linear(size, hidden),
            nn.GELU(),
            Dropout(dropout),
            nn.Linear(hidden, size),
            Dropout(dropout),
        )

    def forward(self, h: Tensor, documents: Ragged) -> Tensor:
        h = h + self.join(
            torch.cat([self.MHAtt(rows) for rows in documents.split(self.project(h))])
        )
        return h + self.FFN(h)

    def MHAtt(self, projected: Tensor) -> Tensor:
        """With one document and no mask, the kernel stores no table of sentence × sentence."""
        q, k, v = projected.view(1, len(projected), 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        dropout = self.attention_dropout * self.training
        attended = functional.scaled_dot_product_attention(q, k, v, dropout_p=dropout)
        return attended[0].transpose(0, 1).flatten(1)


class DocumentScorer(nn.Module):
    def __init__(
        self, size: int, layers: int, positions: bool, dropout: float, attention_dropout: float
    ) -> None:
        super().__init__()
        self.positions = positions
        self.layers = nn.ModuleList(
            InterSentenceLayer(size, dropout, attention_dropout) for _ in range(layers)
        )
        self.W_o = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 1))

    def forward(self, T: Tensor, documents: Ragged) -> Tensor:
        """Return the logit of ŷ = σ(W_o h + b_o) for each of the sentence vectors `T`."""
        h = T
        if self.positions:
            h = h + position_embeddings(documents.tensor(documents.positions), T.shape[1])
        for layer in self.layers:
            h = layer(h, documents)
        return self.W_o(h)[:, 0]

"""The Seq2Seq extractor (Kedzie et al., Equations 10-17)."""

import numpy as np
import torch
from torch import Tensor, nn

from extsum.nn.fast.attention import attend
from extsum.nn.layers import Dropout, Gru, Mlp
from extsum.nn.ragged import Ragged


class Seq2Seq(nn.Module):
    def __init__(self, input_size: int, dropout: float, extractor_size: int, mlp_size: int) -> None:
        super().__init__()
        self.encoder = Gru(input_size, extractor_size, bidirectional=True)
        self.decoder = Gru(input_size, extractor_size, bidirectional=True)
        self.begin = nn.Parameter(torch.randn(input_size))  # serves both directions
        self.dropout = Dropout(dropout)
        self.mlp = Mlp(4 * extractor_size, mlp_size, dropout)

    def forward(self, h: Tensor, documents: Ragged, labels: Tensor | None = None) -> Tensor:
        z, state = self.encoder(h, documents)  # Equations 10-11
        one_step = Ragged(np.ones_like(documents.lengths), documents.device)
        _, state = self.decoder(self.begin.expand(len(documents), -1), one_step, state)
        q, _ = self.decoder(h, documents, state)  # Equations 12-14
        z, q = self.dropout(z), self.dropout(q)

        keys, queries = documents.pad(z)[:, None], documents.pad(q)[:, None]
        context = attend(queries, keys, keys, documents.mask[:, None, None])  # Equation 15
        return self.mlp(torch.cat([documents.unpad(context[:, 0]), q], 1))  # Equations 16-17

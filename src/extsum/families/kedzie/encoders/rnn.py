"""The RNN encoder (Kedzie et al., Equations 1-2): the final states of a bidirectional GRU."""

import torch
from torch import Tensor, nn

from extsum.nn.layers import Dropout, Gru
from extsum.nn.ragged import Ragged


class RnnEncoder(nn.Module):
    def __init__(self, input_size: int, dropout: float, encoder_size: int) -> None:
        super().__init__()
        self.output_size = 2 * encoder_size
        self.gru = Gru(input_size, encoder_size, bidirectional=True)
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, sentences: Ragged) -> Tensor:
        final = self.gru.final(words, sentences)
        return self.dropout(torch.cat(final.unbind(), 1))

"""The RNN extractor (Kedzie et al., Equations 6-9)."""

from torch import Tensor, nn

from extsum.nn.layers import Dropout, Gru, Mlp
from extsum.nn.ragged import Ragged


class RnnExtractor(nn.Module):
    def __init__(self, input_size: int, dropout: float, extractor_size: int, mlp_size: int) -> None:
        super().__init__()
        self.gru = Gru(input_size, extractor_size, bidirectional=True)
        self.dropout = Dropout(dropout)
        self.mlp = Mlp(2 * extractor_size, mlp_size, dropout)

    def forward(self, h: Tensor, documents: Ragged, labels: Tensor | None = None) -> Tensor:
        z, _ = self.gru(h, documents)  # Equations 6-7
        return self.mlp(self.dropout(z))  # Equations 8-9

"""Word embeddings, fixed or learned."""

from torch import Tensor, nn
from torch.nn import functional

ZERO = 0  # the row of ablated words, and of unknown words among fixed embeddings
UNKNOWN = 1  # among learned embeddings


class Embedding(nn.Module):
    def __init__(self, table: Tensor, learned: bool, dropout: float) -> None:
        super().__init__()
        self.dropout, self.size = dropout, table.shape[1]
        if learned:
            self.table: Tensor = nn.Parameter(table)
        else:
            # Not stored with the run: every copy of GloVe would outweigh the model.
            self.register_buffer("table", table, persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        words = functional.embedding(rows, self.table, padding_idx=ZERO)
        return functional.dropout(words, self.dropout, self.training)

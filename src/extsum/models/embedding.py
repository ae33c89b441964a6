"""Word embeddings, fixed or learned."""

from torch import Tensor, nn
from torch.nn import functional

from extsum.models.fast.choice import applies
from extsum.models.fast.dropout import look_up
from extsum.models.layers import Dropout
from extsum.models.ragged import Ragged

ZERO = 0  # the row of ablated words, and of unknown words among fixed embeddings
UNKNOWN = 1  # among learned embeddings


class Embedding(nn.Module):
    def __init__(self, table: Tensor, learned: bool, dropout: float) -> None:
        super().__init__()
        self.dropout, self.size = Dropout(dropout), table.shape[1]
        if learned:
            self.table: Tensor = nn.Parameter(table)
        else:
            # Not stored with the run: every copy of GloVe would outweigh the model.
            self.register_buffer("table", table, persistent=False)

    def forward(self, rows: Tensor, sentences: Ragged | None = None) -> Tensor:
        """Return each word's vector after dropout, or each sentence's mean of them."""
        if applies(self.table) and not self.table.requires_grad:
            return look_up(self.table, rows, self.dropout.p * self.training, sentences)
        words = self.dropout(functional.embedding(rows, self.table, padding_idx=ZERO))
        return sentences.mean(words) if sentences else words

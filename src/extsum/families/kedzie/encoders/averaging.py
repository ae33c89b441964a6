"""The averaging encoder (Kedzie et al., Section 3.1): the mean of a sentence's word vectors."""

from torch import Tensor, nn

from extsum.nn.ragged import Ragged


class AveragingEncoder(nn.Module):
    only_averages = True

    def __init__(self, input_size: int, dropout: float) -> None:
        super().__init__()
        self.output_size = input_size

    def forward(self, words: Tensor, sentences: Ragged) -> Tensor:
        return sentences.mean(words)

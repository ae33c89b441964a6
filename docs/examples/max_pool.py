"""An encoder, an extractor and a loss of your own."""

import torch
from torch import nn


class MaxPool(nn.Module):
    def __init__(self, input_size, dropout, size):
        super().__init__()
        self.layer = nn.Linear(input_size, size)
        self.output_size = size

    def forward(self, words, sentences):
        """`words` has a row for each word of the batch. Return one for each sentence."""
        return torch.stack([rows.amax(0) for rows in sentences.split(self.layer(words))])


class Linear(nn.Module):
    def __init__(self, input_size, dropout):
        super().__init__()
        self.layer = nn.Linear(input_size, 1)

    def forward(self, h, documents, labels=None):
        """`h` has a row for each sentence of the batch. Return a logit for each."""
        return self.layer(h).squeeze(-1)


def focal(logits, labels, documents, gamma):
    """`logits` and `labels` have a value for each sentence of the batch. Return one number."""
    errors = nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return ((1 - (-errors).exp()) ** gamma * errors).mean()

"""BertSumExt as one would first write it: padded windows, float32, and the library's defaults."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from extsum.families.bertsum.document import position_embeddings

Document = Sequence[Tensor]  # each sentence's pieces


def windows_of(document: Document, size: int) -> list[list[Tensor]]:
    windows: list[list[Tensor]] = [[]]
    for sentence in (one[:size] for one in document):
        if sum(map(len, windows[-1])) + len(sentence) > size:
            windows.append([])
        windows[-1].append(sentence)
    return windows


class Plain(nn.Module):
    def __init__(self, name: str, window: int) -> None:
        super().__init__()
        self.encoder, self.window = AutoModel.from_pretrained(name), window
        size = self.encoder.config.hidden_size
        self.layer = nn.TransformerEncoderLayer(
            size, 8, 8 * size // 3, activation="gelu", batch_first=True, norm_first=True
        )
        self.score = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 1))

    def forward(self, documents: Sequence[Document]) -> Tensor:
        windows = [one for document in documents for one in windows_of(document, self.window)]
        ids = pad_sequence([torch.cat(one).long() for one in windows], batch_first=True)
        segments = [
            torch.cat([torch.full_like(pieces, n % 2) for n, pieces in enumerate(one)]).long()
            for one in windows
        ]
        states = self.encoder(ids, ids > 0, pad_sequence(segments, True)).last_hidden_state
        lengths = [len(sentence) for one in windows for sentence in one]
        vectors = torch.stack([rows.mean(0) for rows in states[ids > 0].split(lengths)])
        counts = torch.tensor(list(map(len, documents)))
        h = pad_sequence(vectors.split(counts.tolist()), batch_first=True)
        places = torch.arange(h.shape[1])
        padding = places >= counts[:, None]
        h = self.layer(h + position_embeddings(places, h.shape[2]), src_key_padding_mask=padding)
        return self.score(h)[~padding][:, 0].float()

    def loss(self, documents: Sequence[Document], y: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(self(documents), y, reduction="sum") / len(
            documents
        )

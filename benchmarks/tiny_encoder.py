"""Encoders with random weights, small enough to fine-tune in a moment."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

SPECIAL = {name: f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
SIZES |= {"intermediate_size": 32, "max_position_embeddings": 512, "pad_token_id": 0}


def tiny_encoder(
    folder: Path, words: Sequence[str], kind: str = "bert", limit: int | None = None, **sizes: int
) -> Path:
    pieces = {piece: number for number, piece in enumerate([*SPECIAL.values(), *words])}
    tokeniser = Tokenizer(models.WordLevel(pieces, "[UNK]"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    special = {f"{name}_token": token for name, token in SPECIAL.items()}
    PreTrainedTokenizerFast(
        tokenizer_object=tokeniser, model_max_length=limit, **special
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(pieces), **SIZES | sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder

"""The encoder's attention, and its mask.

While a processor trains in bfloat16, the fused kernel's gradient takes several times as long as
plain products, and the library's plain form makes its tables in float32.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from extsum.nn.fast.attention import attend_plainly

NAME = "extsum"


def attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    """softmax(QKᵀ / √d) V, from tensors of window × head × piece × d."""
    is_plain = key.shape == query.shape and not getattr(module, "is_causal", True)
    is_plain &= options.get("position_bias") is None and not dropout
    if not (is_plain and value.is_cpu and value.dtype == torch.bfloat16 and value.requires_grad):
        return sdpa_attention_forward(
            module, query, key, value, attention_mask, dropout=dropout, scaling=scaling, **options
        )
    scaled = query * (scaling or query.shape[-1] ** -0.5)
    return attend_plainly(scaled, key, value, attention_mask).transpose(1, 2), None


def mask(*, device: torch.device, **options: Any) -> Tensor | None:
    """The library drops a mask that hides nothing. To see that, the host would wait for a GPU."""
    if torch.device(device).type != "cpu":
        options["allow_is_bidirectional_skip"] = False
    return sdpa_mask(device=device, **options)


def use_attention(transformer: Any) -> None:
    """An encoder with an attention of its own kind keeps that."""
    if transformer.config._attn_implementation == "sdpa" and transformer.is_backend_compatible():
        AttentionInterface.register(NAME, attention)
        AttentionMaskInterface.register(NAME, mask)
        transformer.set_attn_implementation(NAME)

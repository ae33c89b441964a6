"""Attention by plain products, where they are faster than torch's fused kernel."""

from torch import Tensor
from torch.nn import functional

BARRED = -1e9  # finite, so that a softmax with no candidate gives no NaN
MOST_SCORES = 2**23  # plain products hold them all at once, which the fused kernel never does


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """softmax(QKᵀ) V, over the keys that `mask` leaves."""
    scores = queries.shape[:-1].numel() * keys.shape[-2]
    # On a processor, the fused kernel and its gradient take up to three times as long.
    if keys.is_cpu and keys.requires_grad and scores <= MOST_SCORES:
        return attend_plainly(queries, keys, values, mask)
    return functional.scaled_dot_product_attention(queries, keys, values, mask, scale=1.0)


def attend_plainly(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
    scores = queries @ keys.mT
    if mask is not None:
        scores += (BARRED * ~mask).to(scores.dtype)
    return scores.softmax(-1) @ values

"""Causal attention for a batch of sequences of different lengths, with no padding.

It goes from PyTorch tensors to a PyTorch tensor, with one call for each of its two products.
"""

import itertools

import torch
from torch.nn.functional import scaled_dot_product_attention

import pyjm


def ragged_attention(
    queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, offsets: torch.Tensor
) -> torch.Tensor:
    """Each tensor is (heads, tokens, depth), and sequence i is tokens offsets[i]:offsets[i + 1]."""
    lengths = offsets.diff()
    position = torch.arange(queries.shape[-2]) - offsets[:-1].repeat_interleave(lengths)
    causal = torch.arange(int(lengths.max())) <= position[:, None]

    # Row t holds token t's scores against the keys of its own sequence, and then -inf.
    scores = pyjm.ragged_matmul(
        queries,
        keys.mT,
        offsets,
        b_offsets=offsets,
        scale=queries.shape[-1] ** -0.5,
        mask=causal,
        mask_value=-torch.inf,
        like=queries,
    )
    weights = torch.softmax(scores, dim=-1).to(values.dtype)
    # Each row's weights apply to the values of its own sequence.
    result: torch.Tensor = pyjm.ragged_matmul(
        weights, values, offsets, depth_offsets=offsets, out_dtype=values.dtype, like=queries
    )
    return result


heads, depth, lengths = 4, 64, [5, 37, 1, 20]
offsets = [0, *itertools.accumulate(lengths)]
torch.manual_seed(0)
inputs = torch.randn(3, heads, offsets[-1], depth).to(torch.bfloat16)

queries, keys, values = inputs
result = ragged_attention(queries, keys, values, torch.tensor(offsets))

sequences = inputs.float().split(lengths, dim=-2)
parts = [scaled_dot_product_attention(q, k, v, is_causal=True) for q, k, v in sequences]
expected = torch.cat(parts, dim=-2)
# The weights and the result were each rounded to bf16's 8 bits.
torch.testing.assert_close(result.float(), expected, rtol=2**-7, atol=2**-7)
print(
    f"attention over sequences of {lengths} tokens is a {result.dtype} tensor of shape "
    f"{tuple(result.shape)}, and matches scaled_dot_product_attention"
)

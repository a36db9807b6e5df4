"""Flash attention over sequences of different lengths, written in Python as one kernel.

The scores never reach memory: each program takes 8 queries, walks their sequence's keys 16 at a
time, and keeps a running softmax in registers. docs/jit-tutorial.md builds up to it.
"""

import itertools

import numpy as np
import torch

import pyjm
from pyjm import joint_matrix_fill as fill
from pyjm import joint_matrix_load as load
from pyjm import joint_matrix_mad as mad

DEPTH = 64  # of a head
PARTS = range(0, DEPTH, 16)


@pyjm.jit
def load_edge(matrix, use, shape, row, col):
    """The matrix may have any strides. What lies beyond its edges loads as 0, or False."""
    return load(matrix, use, shape, row_index=row, col_index=col, checked=True, fallback=True)


@pyjm.jit
def attention(q, k, v, bias, mask, out, offsets, scale):
    """q, k, v and out are (heads, rows, DEPTH). bias and mask are (heads, rows, most keys)."""
    head, sequence, i = pyjm.program_id(0), pyjm.program_id(1), pyjm.program_id(2) * 8
    start, end = offsets[sequence], offsets[sequence + 1]
    length = end - start
    if i >= length:
        return
    q, k, v, out = [x[head, start:end] for x in (q, k, v, out)]
    bias, mask = bias[head, start:end, :length], mask[head, start:end, :length]

    queries = [load(q, "a", (8, 16), row_index=i, col_index=d, checked=True) for d in PARTS]
    sums = [fill(0, "accumulator", (8, 16), "fp32") for _ in PARTS]
    largest, total = -1e30, 0.0  # for each query: of its scores so far, and of their weights
    for j in range(0, length, 16):
        scores = fill(0, "accumulator", (8, 16), "fp32")
        for query, d in zip(queries, PARTS, strict=True):
            keys = load(k.T, "b", (16, 16), row_index=d, col_index=j, checked=True)
            scores = mad(query, keys, scores)
        keep = load_edge(mask, "accumulator", (8, 16), i, j)
        scores = scores * scale + load_edge(bias, "accumulator", (8, 16), i, j)
        scores = np.where(keep, scores, -np.inf)

        new_largest = np.maximum(largest, scores.max(axis=1, keepdims=True))
        weights, decay = np.exp(scores - new_largest), np.exp(largest - new_largest)
        largest, total = new_largest, total * decay + weights.sum(axis=1, keepdims=True)
        weights = pyjm.joint_matrix_copy(weights, use="a", dtype=v.dtype)
        for part, d in enumerate(PARTS):
            if j + 16 <= length:
                values = load(v, "b", (16, 16), row_index=j, col_index=d)
            else:  # PVC is not trusted with an odd number of rows
                values = load_edge(v, "b", (16, 16), j, d)
            sums[part] = mad(weights, values, sums[part] * decay)

    for weighted, d in zip(sums, PARTS, strict=True):
        result = np.where(total > 0, weighted / total, 0).astype(out.dtype)
        pyjm.joint_matrix_store(result, out, row_index=i, col_index=d, checked=True)


def ragged_attention(
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    bias: torch.Tensor,
    mask: torch.Tensor,
    offsets: list[int],
) -> torch.Tensor:
    out = torch.empty_like(q)
    lengths = np.diff(offsets)
    grid = (len(q), len(lengths), (lengths.max() + 7) // 8)
    attention[grid](q, k, v, bias, mask, out, np.array(offsets), DEPTH**-0.5)
    return out


def main() -> None:
    torch.manual_seed(0)
    heads, offsets = 2, [0, 37, 37, 42, 106]
    q, k, v = torch.randn(3, heads, offsets[-1], DEPTH).to(torch.bfloat16)
    bias = torch.randn(heads, 64, offsets[-1]).mT  # its columns are 106 elements apart
    mask = (torch.rand(offsets[-1], 192) < 0.8)[:, ::3].expand(heads, -1, -1)
    out = ragged_attention(q, k, v, bias, mask, offsets)

    worst = 0.0
    for start, end in itertools.pairwise(offsets):
        rows, keys = slice(start, end), slice(end - start)
        expected = torch.nn.functional.scaled_dot_product_attention(
            *(x[:, rows].float() for x in (q, k, v)),
            attn_mask=bias[:, rows, keys].masked_fill(~mask[:, rows, keys], -torch.inf),
        )
        torch.testing.assert_close(out[:, rows].float(), expected, atol=0.02, rtol=0.02)
        worst = max([worst, *(out[:, rows] - expected).abs().flatten().tolist()])
    print(f"{tuple(out.shape)}: largest difference from PyTorch {worst:.4f}")


if __name__ == "__main__":
    main()

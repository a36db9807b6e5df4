"""Causal attention scores for a batch of sequences of different lengths, with no padding."""

import itertools

import numpy as np
from ml_dtypes import bfloat16

import pyjm

heads, depth = 4, 64
lengths = np.array([5, 37, 1, 20])
offsets = np.concatenate([[0], np.cumsum(lengths)])
tokens, longest = offsets[-1], lengths.max()

random = np.random.default_rng(0)
queries, keys = random.standard_normal((2, heads, tokens, depth)).astype(bfloat16)

# Row t of the result holds token t's scores against the keys of its own sequence.
position = np.arange(tokens) - np.repeat(offsets[:-1], lengths)
causal = np.arange(longest) <= position[:, None]
scores = pyjm.ragged_matmul(
    queries,
    keys.swapaxes(-1, -2),
    offsets,
    b_offsets=offsets,
    scale=depth**-0.5,
    mask=causal,
    mask_value=-np.inf,
)

expected = np.full((heads, tokens, longest), -np.inf)
for start, end in itertools.pairwise(offsets):
    q, k = (x[:, start:end].astype(np.float64) for x in (queries, keys))
    expected[:, start:end, : end - start] = q @ k.swapaxes(-1, -2) * depth**-0.5
np.testing.assert_allclose(scores, np.where(causal, expected, -np.inf), atol=1e-4)
print(f"scores of shape {scores.shape} for sequences of {lengths.tolist()} tokens match NumPy's")

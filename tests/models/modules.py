"""Small helpers for the tests of `check_model`."""

import torch
from torch import nn

import pyjm


class Calls(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *inputs):
        return self.function(*inputs)


def check_call(function, *inputs, **keywords):
    return pyjm.check_model(Calls(function), *inputs, **keywords)


def ones(*shape, dtype=torch.bfloat16, device="cpu"):
    return torch.ones(shape, dtype=dtype, device=device)


def matrices(product):
    return {"a": product.a, "b": product.b, "result": product.result}


def shapes(product):
    return tuple(matrix.shape for matrix in matrices(product).values())


def errors(product):
    """Only the matrices that have any."""
    return {
        name: [finding.rule for finding in matrix.verdict.errors]
        for name, matrix in matrices(product).items()
        if matrix.verdict.errors
    }

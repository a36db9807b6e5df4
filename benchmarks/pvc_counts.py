"""Counts what matmul executes and moves on the virtual PVC, where its speed cannot be timed."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

import ml_dtypes
import numpy as np
from tables import print_table

import pyjm
from pyjm._simulator.log import Log
from pyjm._simulator.machine import virtual_pvc

_TYPES = {"bf16": ml_dtypes.bfloat16, "int8": np.int8, "tf32": np.float32}


class Product(NamedTuple):
    operand_type: str
    m: int
    n: int
    k: int
    variant: str = ""  # "B packed", "bf16 result" or "fused"

    @property
    def name(self) -> str:
        sides = f"{self.m}³" if self.m == self.n == self.k else f"{self.m}×{self.n}×{self.k}"
        return f"{self.operand_type} {sides}" + (f", {self.variant}" if self.variant else "")


_PRODUCTS = [
    Product("bf16", 2048, 2048, 2048),
    Product("bf16", 2048, 2048, 2048, "B packed"),
    Product("bf16", 2048, 2048, 2048, "bf16 result"),
    Product("int8", 2048, 2048, 2048),
    Product("tf32", 1024, 1024, 1024),
    Product("bf16", 1024, 1024, 128, "fused"),
    Product("bf16", 1, 4096, 4096),
    Product("bf16", 16, 4096, 4096),
    Product("bf16", 4096, 8, 4096),
]


def multiply(product: Product) -> None:
    """Runs on the virtual PVC, and checks the result."""
    rng, dtype = np.random.default_rng(0), _TYPES[product.operand_type]
    a = rng.integers(-4, 4, (product.m, product.k)).astype(np.float32)
    b = rng.integers(-4, 4, (product.k, product.n)).astype(np.float32)
    left, right, expected = a.astype(dtype), b.astype(dtype), a @ b
    precision = "tf32" if product.operand_type == "tf32" else None
    if product.variant == "fused":
        bias = rng.integers(-4, 4, expected.shape).astype(np.float32)
        mask = np.tri(product.m, product.n, dtype=np.bool_)
        result = pyjm.matmul(left, right, scale=2, bias=bias, mask=mask, mask_value=0)
        expected = np.where(mask, 2 * expected + bias, 0)
    elif product.variant == "B packed":
        # The CPU device packs B, so that the copy is not counted.
        result = pyjm.matmul(left, pyjm.pack(right, target=pyjm.Target("cpu")))
    elif product.variant == "bf16 result":
        result = pyjm.matmul(left, right, out_dtype=dtype)
        expected = expected.astype(dtype)
    else:
        result = pyjm.matmul(left, right, precision=precision)
    np.testing.assert_array_equal(result, expected)


def simulate(product: Product) -> Log:
    with virtual_pvc(stats=True) as gpu:
        command = [sys.executable, __file__, "--inside", product.name]
        subprocess.run(command, env=os.environ | gpu.variables, check=True)
        return gpu.log()


def table_row(product: Product, log: Log) -> list[str]:
    """Every kernel of the call counts, so the copies of operands do too."""
    instructions = sum((kernel.instructions for kernel in log.kernels.values()), Counter[str]())
    messages = sum((kernel.messages for kernel in log.kernels.values()), Counter[str]())
    moved = sum((kernel.bytes for kernel in log.kernels.values()), Counter[str]())
    if messages["spill"] or messages["fill"]:
        sys.exit(f"{product.name} spills registers.")
    if log.broken_rules or log.faults:
        sys.exit(f"{product.name} went wrong: {[*log.broken_rules, *log.faults]}")
    operations = 2 * product.m * product.n * product.k
    return [
        product.name,
        f"{instructions.total():,}",
        f"{instructions.total() / instructions['dpas']:.2f}",
        f"{(moved['read'] + moved['written']) / operations:.4f}",
        f"{moved['local'] / operations:.4f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "-k", default="", type=re.compile, metavar="REGEX", help="only the rows whose names match"
    )
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.inside:
        multiply(next(product for product in _PRODUCTS if product.name == args.inside))
        return
    chosen = [product for product in _PRODUCTS if args.k.search(product.name)]
    if not chosen:
        names = "; ".join(product.name for product in _PRODUCTS)
        parser.error(f"no row matches {args.k.pattern!r}. The rows are: {names}.")
    titles = ["Product", "Instructions", "Instructions/dpas", "Global bytes/op", "Local bytes/op"]
    print_table(titles, [table_row(product, simulate(product)) for product in chosen])
    print("No kernel spilled a register or sent a forbidden 2D message.")


if __name__ == "__main__":
    main()

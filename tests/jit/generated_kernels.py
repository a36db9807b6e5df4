"""Random jit functions from a seed. Their values are integers, so there is one right result."""

import random

HEAD = """\
import numpy as np
import pyjm
from pyjm import joint_matrix_load as load, joint_matrix_mad as mad, joint_matrix_store as store

@pyjm.jit
def pick(a, b):
    if a % 3 == 0:
        return b
    return a - b

@pyjm.jit
def kernel(data, bytes_, numbers, tiles):
    p = pyjm.program_id(0)
    a, b, c = p - 2, int(data[p, 3]), 7
    s = load(data, "accumulator", (8, 16), row_index=p)
    t = pyjm.joint_matrix_fill(b, "accumulator", (8, 16), "int32")
    rows, cols = pyjm.coordinates(s)
    held = [s + 1, t]
    x, y = load(bytes_, "a", (8, 32)), load(bytes_, "b", (32, 16), col_index=64)
"""
TAIL = """\
    numbers[p, 0], numbers[p, 1], numbers[p, 2] = a, b, c
    for i, tile in enumerate([s, t, *held]):
        store(tile, tiles[p, i])
"""
SCALARS, TILES = ["a", "b", "c"], ["s", "t", "held[0]", "held[-1]"]


class Author:
    def __init__(self, seed):
        self.dice = random.Random(seed)

    def fill_in(self, *templates, depth):
        """In a template, N stands for a number, T for a tile, and C for a condition."""
        parts = {"N": self.number, "T": self.tile, "C": self.condition}
        template = self.dice.choice(templates)
        return "".join(parts[char](depth - 1) if char in parts else char for char in template)

    def number(self, depth):
        if depth <= 0:
            return self.dice.choice([*SCALARS, "p", str(self.dice.randint(-9, 9))])
        return self.fill_in(
            *("(N + N)", "(N - N)", "(N * N)", "(N // (N * 2 + 1))", "(N % (N | 1))", "(N ^ N)"),
            *("(N >> 1)", "min(N, N)", "(N if C else N)", "pick(N, N)", "(N or N)", "-N"),
            *("len(data[N:N])", "int(data[N % 5 - 5, -1])", "int((T % 16).sum())"),
            depth=depth,
        )

    def condition(self, depth):
        return self.fill_in(
            *("N < N", "N % 2", "(N <= N < N)", "(not N > N)", "(N > 0 and N != N)"), depth=depth
        )

    def tile(self, depth):
        if depth <= 0:
            return self.dice.choice([*TILES, "rows", "cols"])
        return self.fill_in(
            *(
                "(T + T)",
                "(T * T)",
                "(N % 99 - T)",
                "(T // T)",
                "(T % T)",
                "(T >> T % 4)",
                "abs(T)",
            ),
            *("np.where(T > T, T, N % 99)", "np.maximum(T, T)", "(T - T.min(axis=0))"),
            *("(T ^ T.sum(axis=1, keepdims=1))", "T.astype('int8').astype('int32')"),
            *("(T if C else T)", "(T + (T < 3))"),
            depth=depth,
        )

    def block(self, depth, is_in_loop):
        statements = (self.statement(depth, is_in_loop) for _ in range(self.dice.randint(1, 3)))
        return [f"    {line}" for lines in statements for line in lines]

    def statement(self, depth, is_in_loop):
        dice, kind = self.dice, self.dice.randrange(9 if depth else 6)
        if kind < 2:
            return [f"{dice.choice(SCALARS)} = {self.number(2)} % 201 - 100"]
        if kind == 2:
            return [f"{dice.choice(TILES)} {dice.choice(['=', '+='])} {self.tile(2)}"]
        if kind == 3:
            return [f"{dice.choice(TILES)} = mad(x, y, {self.tile(dice.randrange(2))})"]
        if kind == 4:
            names = dice.sample(dice.choice([SCALARS, TILES]), 2)
            return [f"{', '.join(names)} = {', '.join(names[::-1])}"]
        if kind == 5:
            leaving = dice.choice(["break", "continue"]) if is_in_loop else "held = [t, held[0]]"
            return [f"if {self.condition(1)}:", f"    {leaving}"]
        if kind == 6:
            then, otherwise = (self.block(depth - 1, is_in_loop) for _ in range(2))
            return [f"if {self.condition(2)}:", *then, "else:", *otherwise]
        counter, body = f"k{depth}", self.block(depth - 1, is_in_loop=True)
        if kind == 7:
            trips = self.fill_in("N % 4", "3", "N % 7, N % 3, -2", depth=1)
            return [f"for {counter} in range({trips}):", f"    c += {counter}", *body]
        head = [f"{counter} = 0", f"while {counter} < 3 and {self.condition(1)}:"]
        return [*head, f"    {counter} += 1", *body]


def source_of(seed, statements=8):
    author = Author(seed)
    lines = [line for _ in range(statements) for line in author.statement(2, is_in_loop=False)]
    return HEAD + "".join(f"    {line}\n" for line in lines) + TAIL

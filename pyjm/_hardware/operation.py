"""One use of the matrix API, described well enough to say whether a compiler can build it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TileOperation:
    """A call on one tile. For `copy` and `apply_two`, each tile has a record of its own."""

    kind: str  # load, store, fill, apply, apply_two, apply_coordinates, copy, prefetch
    element: str  # bf16, fp16, tf32, fp32, int8, uint8, int32
    use: str  # a, b, accumulator
    rows: int
    cols: int
    layout: str = "row_major"  # row_major, col_major, packed
    form: str = "regular"  # regular, offset, checked, fallback
    memory: str = "global"  # global, local
    sub_group_size: int = 16


@dataclass(frozen=True)
class MadOperation:
    types: tuple[str, str, str, str]  # A, B, C, D
    shape: tuple[int, int, int]  # M, N, K
    sub_group_size: int = 16


Operation = TileOperation | MadOperation

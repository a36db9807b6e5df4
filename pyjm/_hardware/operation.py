"""One use of the matrix API, described well enough to say whether a compiler can build it."""

from dataclasses import dataclass

from pyjm._hardware.vocabulary import Form, Kind, Layout, Memory, Use


@dataclass(frozen=True)
class TileOperation:
    """A call on one tile. For `copy` and `apply_two`, each tile has a record of its own.

    A plain string may stand for any of the enums.
    """

    kind: Kind | str
    element: str  # a key of ELEMENTS
    use: Use | str
    rows: int
    cols: int
    layout: Layout | str = Layout.ROW_MAJOR
    form: Form | str = Form.REGULAR
    memory: Memory | str = Memory.GLOBAL
    sub_group_size: int = 16


@dataclass(frozen=True)
class MadOperation:
    types: tuple[str, str, str, str]  # A, B, C, D
    shape: tuple[int, int, int]  # M, N, K
    sub_group_size: int = 16


Operation = TileOperation | MadOperation

"""The specification's table of types and shapes, for each kind of Intel matrix engine."""

from dataclasses import dataclass
from itertools import product

from .elements import BF16, FP16, FP32, INT8, INT32, TF32, UINT8, Element

Types = tuple[Element, Element, Element, Element]  # A, B, C, D


@dataclass(frozen=True)
class Combination:
    types: Types
    m: range
    n: range
    k: range

    def admits(self, types: Types, shape: tuple[int, int, int]) -> bool:
        m, n, k = shape
        return types == self.types and m in self.m and n in self.n and k in self.k

    @property
    def largest(self) -> tuple[int, int, int]:
        return self.m[-1], self.n[-1], self.k[-1]


@dataclass(frozen=True)
class Engine:
    combinations: tuple[Combination, ...]
    sub_group_sizes: tuple[int, ...]  # the default first
    has_block_io: bool = False  # and with it the stride rules and the checked forms
    optional: tuple[Combination, ...] = ()  # specified, but a device need not report them


def _up_to(size: int) -> range:
    return range(1, size + 1)


def _only(size: int) -> range:
    return range(size, size + 1)


def _integers(m: range, n: range, k: range) -> list[Combination]:
    pairs = product((INT8, UINT8), repeat=2)
    return [Combination((a, b, INT32, INT32), m, n, k) for a, b in pairs]


def _floats(operand: Element, m: range, n: range, k: range) -> Combination:
    return Combination((operand, operand, FP32, FP32), m, n, k)


def _pvc() -> Engine:
    shapes = [(_up_to(8), _only(16), _only(16)), (_only(16), _only(16), _only(16))]
    shapes += [(_only(m), _only(64), _only(k)) for m in (1, 32) for k in (16, 32)]
    table = _integers(_up_to(8), _only(16), _only(32))
    table += [
        Combination((operand, operand, c, d), *shape)
        for operand in (BF16, FP16)
        for shape in shapes
        for c, d in product((FP32, operand), repeat=2)
    ]
    table.append(_floats(TF32, _up_to(8), _only(16), _only(8)))
    return Engine(tuple(table), (16, 32), has_block_io=True)


def _dg2() -> Engine:
    table = _integers(_up_to(8), _only(8), _only(32))
    table += [_floats(operand, _up_to(8), _only(8), _only(16)) for operand in (BF16, FP16)]
    large = _only(32), _only(32), _only(16)
    # The specification has this shape for fp16 too, but the runtime lists it for bf16 alone.
    return Engine((*table, _floats(BF16, *large)), (8,), optional=(_floats(FP16, *large),))


def _amx(*operands: Element) -> Engine:
    table = _integers(_up_to(16), _up_to(16), _up_to(64))
    table += [_floats(each, _up_to(16), _up_to(16), _up_to(64 // each.size)) for each in operands]
    return Engine(tuple(table), (16, 8, 32))


_LIKE_PVC = "pvc bmg bmg_g31 lnl ptl ptl_u wcl nvl_s nvl_u nvl_p cri"

ENGINES: dict[str, Engine] = {
    **dict.fromkeys(_LIKE_PVC.split(), _pvc()),
    **dict.fromkeys(("dg2", "dg2_g11", "dg2_g12", "arl_h"), _dg2()),
    "spr": _amx(BF16),
    "gnr": _amx(BF16, FP16),
    "dmr": _amx(BF16, FP16, TF32),
}

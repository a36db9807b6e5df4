"""Architecture profiles and their combinations, as the C++ rules define them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pyjm import _cxx_rules
from pyjm._arguments import choose

if TYPE_CHECKING:
    from pyjm._cxx_rules import _Combination


class Dimension(NamedTuple):
    size: int
    is_maximum: bool

    @property
    def sizes(self) -> range:
        return range(1 if self.is_maximum else self.size, self.size + 1)

    def __str__(self) -> str:
        return f"1..{self.size}" if self.is_maximum else str(self.size)


class Combination(NamedTuple):
    m: Dimension
    n: Dimension
    k: Dimension
    a: str
    b: str
    c: str
    d: str

    def tile(self, use: str) -> tuple[Dimension, Dimension]:
        return (self.k if use == "b" else self.m, self.k if use == "a" else self.n)

    def types(self, use: str) -> set[str]:
        return {"a": {self.a}, "b": {self.b}, "accumulator": {self.c, self.d}}[use]

    @property
    def shape_text(self) -> str:
        return f"M {self.m}, N {self.n}, K {self.k}"

    def __str__(self) -> str:
        return f"{self.a} × {self.b} + {self.c} → {self.d}: {self.shape_text}"


def read_combinations(rows: Iterable["_Combination"]) -> tuple[Combination, ...]:
    return tuple(
        Combination(Dimension(*m), Dimension(*n), Dimension(*k), a, b, c, d)
        for m, n, k, a, b, c, d in rows
    )


@dataclass(frozen=True)
class Profile:
    name: str
    dpcpp_name: str
    family: str  # xmx16, xmx8, amx or nvidia
    has_block_io: bool  # and with it the stride rules and the checked forms
    sub_group_size: int
    sub_group_sizes: tuple[int, ...]
    preferred_stride_multiple: int  # bytes

    @cached_property
    def combinations(self) -> tuple[Combination, ...]:
        return read_combinations(_cxx_rules.combinations(self.name))


PROFILES = {row["name"]: Profile(**row) for row in _cxx_rules.profiles()}
_BY_NAME = PROFILES | {
    spelling: profile
    for profile in PROFILES.values()
    for name in (profile.dpcpp_name, profile.dpcpp_name.replace("dg2", "acm"))
    for spelling in (name, name.split("_", 2)[2])
}


def profile_named(arch: object) -> Profile:
    return choose("architecture", arch, _BY_NAME)

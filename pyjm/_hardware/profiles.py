"""Architecture profiles and their combinations, from sycl_src/include/pyjm/rules/profiles.hpp."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pyjm import _cxx_rules
from pyjm._arguments import choose
from pyjm._hardware.vocabulary import Name, Use

if TYPE_CHECKING:
    from pyjm._cxx_rules import _Combination


class Family(Name):
    """A kind of matrix engine. Each kind has a compiler of its own."""

    XMX = "xmx"  # Intel's GPUs
    AMX = "amx"  # Intel's CPUs
    NVIDIA = "nvidia"


class Dimension(NamedTuple):
    """M, N or K: exactly `size`, or anything from 1 up to it."""

    size: int
    is_maximum: bool

    @property
    def sizes(self) -> range:
        return range(1 if self.is_maximum else self.size, self.size + 1)

    def __str__(self) -> str:
        return f"1..{self.size}" if self.is_maximum else str(self.size)


class Combination(NamedTuple):
    """The shape of a mad that an engine has, and the element types of its four tiles."""

    m: Dimension
    n: Dimension
    k: Dimension
    a: str
    b: str
    c: str
    d: str

    def tile(self, use: str) -> tuple[Dimension, Dimension]:
        """The rows and the columns of the tile that has this use."""
        if use == Use.A:
            return self.m, self.k
        if use == Use.B:
            return self.k, self.n
        return self.m, self.n

    def types(self, use: str) -> set[str]:
        if use == Use.ACCUMULATOR:
            return {self.c, self.d}
        return {self.a if use == Use.A else self.b}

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
    engine: str  # such as xmx16; architectures with one engine have the same combinations
    family: Family
    has_block_io: bool  # and with it the stride rules and the checked forms
    sub_group_size: int
    sub_group_sizes: tuple[int, ...]
    preferred_stride_multiple: int  # bytes

    @cached_property
    def combinations(self) -> tuple[Combination, ...]:
        return read_combinations(_cxx_rules.combinations(self.name))

    def combinations_of(self, types: tuple[str, str, str, str]) -> list[Combination]:
        """Those that have these types for A, B, C and D."""
        return [row for row in self.combinations if (row.a, row.b, row.c, row.d) == types]


def _other_names(profile: Profile) -> list[str]:
    """DPC++'s names, with and without a prefix such as `intel_gpu_`. It also calls DG2 `acm`."""
    full_names = [profile.dpcpp_name, profile.dpcpp_name.replace("dg2", "acm")]
    return [name for full in full_names for name in (full, full.split("_", 2)[-1])]


def _read_profile(row: dict[str, Any]) -> Profile:
    row["family"] = Family(row["family"])
    return Profile(**row)


PROFILES = {row["name"]: _read_profile(row) for row in _cxx_rules.profiles()}
_BY_NAME = PROFILES | {
    name: profile for profile in PROFILES.values() for name in _other_names(profile)
}


def profile_named(arch: object) -> Profile:
    return choose("architecture", arch, _BY_NAME)

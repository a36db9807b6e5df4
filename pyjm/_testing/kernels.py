"""A case's kernel, and the joint_matrix calls that it makes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

from pyjm._arguments import integer, integers, one_of
from pyjm._hardware.elements import element_of, layout_named, tile_shape, use_named
from pyjm._hardware.operation import MadOperation, Operation, TileOperation
from pyjm._hardware.vocabulary import Form, Kind, Memory
from pyjm._wording import shown


@dataclass(frozen=True)
class KernelSource:
    """The C++ of one kernel: `void name(parameters) { body }`.

    Every work-item must reach the end of `body`, where pyjm adds the proof that it ran.
    `includes` are headers, as written between angle brackets, which are also looked for in
    `include_dirs`. `preamble` is code that goes between them and the kernel. `calls` describe its
    joint_matrix calls, the one under test first, so that known compiler gaps are recognised and
    --compile-only knows which instructions to expect.
    """

    name: str
    parameters: str
    body: str
    _: KW_ONLY
    includes: Sequence[str] = ("pyjm/matrix.hpp",)
    include_dirs: Sequence[str | Path] = ()
    preamble: str = ""
    sub_group_size: int = 16
    dimensions: int = 1
    calls: Sequence[Operation] = ()

    def __post_init__(self) -> None:
        for name in ("name", "parameters", "body", "preamble"):
            if not isinstance(value := getattr(self, name), str):
                raise TypeError(f"a kernel's {name} must be text, not {shown(value)}.")
        if not re.fullmatch(r"[A-Za-z_]\w*", self.name, re.ASCII):
            raise ValueError(f"{shown(self.name)} is no C++ name. Use letters, digits and `_`.")
        if integer("sub_group_size", self.sub_group_size) not in (4, 8, 16, 32, 64):
            raise ValueError(f"sub_group_size is {shown(self.sub_group_size)}. Use 8, 16 or 32.")
        if integer("dimensions", self.dimensions) not in (1, 2, 3):
            raise ValueError(f"dimensions is {shown(self.dimensions)}. Use 1, 2 or 3.")
        # As tuples, so that a kernel can be hashed.
        for name, kind, example in (
            ("includes", str, "['pyjm/matrix.hpp']"),
            ("include_dirs", str | Path, "[Path(__file__).parent]"),
            ("calls", Operation, "[tile_call(...), mad_call(...)]"),
        ):
            value = getattr(self, name)
            is_list = isinstance(value, list | tuple)
            if not is_list or not all(isinstance(item, kind) for item in value):
                raise TypeError(f"{name} must be a list such as {example}, not {shown(value)}.")
            object.__setattr__(self, name, tuple(value))
        size = self.sub_group_size
        calls = (
            call if call.sub_group_size == size else replace(call, sub_group_size=size)
            for call in self.calls
        )
        object.__setattr__(self, "calls", tuple(calls))


def tile_call(
    function: str,
    dtype: object,
    use: str,
    shape: Sequence[int],
    *,
    layout: str = "row_major",
    form: str = "regular",
    memory: str = "global",
) -> Operation:
    """Describes a call on one tile, for `KernelSource.calls`.

    `function` is load, store, fill, apply, apply_two, apply_coordinates, copy or prefetch. A call
    on two tiles is described once for each.
    """
    return TileOperation(
        one_of("function", function, (kind for kind in Kind if kind != Kind.MAD)),
        element_of(dtype).name,
        use_named(use),
        *tile_shape(shape),
        layout_named(layout),
        one_of("form", form, Form),
        one_of("memory", memory, Memory),
    )


def mad_call(dtypes: Iterable[object], shape: Sequence[int]) -> Operation:
    """Describes a joint_matrix_mad by the types of A, B, C and D, and by M, N and K."""
    match dtypes, integers("shape", shape):
        case [a, b, c, d], [m, n, k]:
            a, b, c, d = (element_of(dtype).name for dtype in (a, b, c, d))
            return MadOperation((a, b, c, d), (m, n, k))
    raise ValueError(
        f"a mad has four types and three sizes, not {shown(dtypes)} and {shown(shape)}. Write "
        "mad_call(['bf16', 'bf16', 'fp32', 'fp32'], (8, 16, 16))."
    )

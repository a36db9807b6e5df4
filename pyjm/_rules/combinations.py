"""The wording of the rule `combination`: what a profile lacks, explained by what it has."""

from collections.abc import Iterable

from pyjm._hardware.profiles import Combination, Dimension, Profile
from pyjm._hardware.vocabulary import Use
from pyjm._rules.access import Access
from pyjm._wording import digits

MadTypes = tuple[str, str, str, str]  # of A, B, C and D


def use_text(use: str) -> str:
    return "accumulator" if use == Use.ACCUMULATOR else use.upper()


def _listed(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _largest(row: Combination) -> str:
    return f"{row.m.size}×{row.n.size}×{row.k.size}"


def _admits(tile: tuple[Dimension, Dimension], shape: tuple[int, int]) -> bool:
    return shape[0] in tile[0].sizes and shape[1] in tile[1].sizes


def explain_tile(access: Access) -> tuple[str, str]:
    profile, element, shape = access.profile, access.element.name, access.shape
    if access.checked and not profile.has_block_io:
        return (
            f"{profile.name} has no checked loads or stores: they need PVC or a later Intel GPU.",
            "Pad the matrix to whole tiles, or use fallback=True.",
        )
    uses = [access.use] if access.use else list(Use)
    tile = f"{element} {use_text(access.use)} tile" if access.use else f"{element} tile"
    every_tile = [(row, use) for row in profile.combinations for use in uses]
    of_this_type = [(row, use) for row, use in every_tile if element in row.types(use)]
    if not of_this_type:
        types = (name for row, use in every_tile for name in sorted(row.types(use)))
        hint = ' For float32 operands, ask for dtype="tf32".' if element == "fp32" else ""
        return f"{profile.name} has no {tile}.", f"It has {_listed(types)}.{hint}"
    if shape and not any(_admits(row.tile(use), shape) for row, use in of_this_type):
        shapes = (
            f"{' × '.join(map(str, row.tile(use)))} (for {_largest(row)})"
            for row, use in of_this_type
        )
        return (
            f"{profile.name} has no {digits(shape[0])}×{digits(shape[1])} {tile}.",
            f"It has {_listed(shapes)}.",
        )
    return (
        f"{profile.name} has no packed layout for this {tile}.",
        "Only an 8- or 16-bit B of whole 32-bit words can be packed, on Intel hardware. Use "
        "row_major.",
    )


def explain_mad(profile: Profile, types: MadTypes, m: int, n: int, k: int) -> tuple[str, str]:
    if rows := profile.combinations_of(types):
        shapes = (f"{_largest(row)} ({row.shape_text})" for row in rows)
        fix = f"For these types it has {_listed(shapes)}."
    else:
        products = (f"{row.a} × {row.b} + {row.c}" for row in profile.combinations)
        fix = f"It has {_listed(products)}."
    a, b, c, d = types
    return f"{profile.name} has no {m}×{n}×{k} mad of {a} × {b} + {c} → {d}.", fix

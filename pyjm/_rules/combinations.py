"""Tiles and products that a profile lacks, explained by the ones that it has."""

from collections.abc import Iterable

from pyjm._hardware.profiles import Dimension, Profile
from pyjm._rules.access import Access
from pyjm._rules.verdict import Finding, RestrictionError
from pyjm._wording import digits


def _listed(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))


def _largest(*dimensions: Dimension) -> str:
    return "×".join(str(dimension.size) for dimension in dimensions)


def explain_tile(access: Access) -> tuple[str, str]:
    profile, name = access.profile, access.element.name
    if access.checked and not profile.has_block_io:
        return (
            f"{profile.name} has no checked loads or stores: they need PVC or a later Intel GPU.",
            "Pad the matrix to whole tiles, or use fallback=True.",
        )
    uses = [access.use] if access.use else ["a", "b", "accumulator"]
    role = {None: "", "accumulator": " accumulator"}.get(access.use, f" {access.use}".upper())
    rows = [(row, use) for row in profile.combinations for use in uses if name in row.types(use)]
    if not rows:
        types = (t for row in profile.combinations for use in uses for t in sorted(row.types(use)))
        hint = ' For float32 operands, ask for dtype="tf32".' if name == "fp32" else ""
        return f"{profile.name} has no {name}{role} tile.", f"It has {_listed(types)}.{hint}"
    shape = access.shape
    if shape and not any(
        all(size in dimension.sizes for size, dimension in zip(shape, row.tile(use), strict=True))
        for row, use in rows
    ):
        shapes = (
            f"{' × '.join(map(str, row.tile(use)))} (for {_largest(row.m, row.n, row.k)})"
            for row, use in rows
        )
        return (
            f"{profile.name} has no {digits(shape[0])}×{digits(shape[1])} {name}{role} tile.",
            f"It has {_listed(shapes)}.",
        )
    return (
        f"{profile.name} has no packed layout for this {name}{role} tile.",
        "Only an 8- or 16-bit B of whole 32-bit words can be packed, on Intel hardware. Use "
        "row_major.",
    )


def require_mad(profile: Profile, types: tuple[str, str, str, str], m: int, n: int, k: int) -> None:
    rows = [row for row in profile.combinations if (row.a, row.b, row.c, row.d) == types]
    if any(m in row.m.sizes and n in row.n.sizes and k in row.k.sizes for row in rows):
        return
    a, b, c, d = types
    if rows:
        shapes = (f"{_largest(row.m, row.n, row.k)} ({row.shape_text})" for row in rows)
        fix = f"For these types it has {_listed(shapes)}."
    else:
        products = (f"{row.a} × {row.b} + {row.c}" for row in profile.combinations)
        fix = f"It has {_listed(products)}."
    message = f"{profile.name} has no {m}×{n}×{k} mad of {a} × {b} + {c} → {d}."
    raise RestrictionError([Finding("combination", message, fix)])

"""Which of the compiler's gaps a load or a store falls into, though it may be partly described."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from pyjm._hardware.gaps import Gap, find_gap
from pyjm._hardware.operation import TileOperation
from pyjm._hardware.profiles import Profile, profile_named
from pyjm._hardware.vocabulary import Form, Kind, Use
from pyjm._rules.access import Access


def gap_of(access: Access) -> Gap | None:
    """A gap only if every tile that fits the description is in one.

    If the access does not say what it is, an A or a B is loaded, and an accumulator stored too.
    """
    return _gap_of(
        access.profile.name,
        access.element.name,
        access.use,
        access.shape,
        access.layout,
        Form.CHECKED if access.checked else Form.REGULAR,
        access.kind,
        access.sub_group_size or access.profile.sub_group_size,
    )


@lru_cache(maxsize=1024)
def _gap_of(
    arch: str,
    element: str,
    given_use: str | None,
    given_shape: tuple[int, int] | None,
    layout: str,
    form: Form,
    given_kind: str | None,
    lanes: int,
) -> Gap | None:
    gap = None
    for use, shape in _tiles(profile_named(arch), element):
        if given_use not in (None, use) or given_shape not in (None, shape):
            continue
        usual_kinds = [Kind.LOAD, Kind.STORE] if use == Use.ACCUMULATOR else [Kind.LOAD]
        operations = [
            TileOperation(kind, element, use, *shape, layout, form, sub_group_size=lanes)
            for kind in ([given_kind] if given_kind else usual_kinds)
        ]
        found = find_gap(arch, operations)
        if found is None:
            return None
        gap = gap or found
    return gap


def _tiles(profile: Profile, element: str) -> Iterator[tuple[Use, tuple[int, int]]]:
    """The largest first, since those are the ones that programs use."""
    for row, use in product(profile.combinations, Use):
        if element in row.types(use):
            rows, cols = row.tile(use)
            yield from ((use, shape) for shape in product(rows.sizes[::-1], cols.sizes[::-1]))

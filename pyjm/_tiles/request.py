"""From the arguments of a load or a store to an access that is known to be legal."""

from dataclasses import dataclass, replace

from pyjm._arguments import flag, integer, optional_integer
from pyjm._arithmetic import round_up
from pyjm._arrays.surface import Surface
from pyjm._hardware.elements import Element, layout_named, to_storage
from pyjm._hardware.profiles import Profile, profile_named
from pyjm._hardware.vocabulary import Form, Layout
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.judge import judge
from pyjm._rules.verdict import RestrictionError, Verdict, verdict_of
from pyjm._rules.wording import Rule
from pyjm._wording import digits


@dataclass(frozen=True)
class Request:
    """The arguments that loads and stores share, as the caller gave them."""

    row_index: int
    col_index: int
    stride: int | None
    layout: str | None
    checked: bool
    height: int | None
    width: int | None
    fallback: bool

    @property
    def form(self) -> Form:
        if flag("fallback", self.fallback):
            return Form.FALLBACK
        return Form.CHECKED if flag("checked", self.checked) else Form.OFFSET

    def access(self, surface: Surface, profile: Profile, element: Element) -> Access:
        checked = flag("checked", self.checked)
        row, col = integer("row_index", self.row_index), integer("col_index", self.col_index)
        height = optional_integer("height", self.height)
        width = optional_integer("width", self.width)
        stride = optional_integer("stride", self.stride)
        layout = surface.layout if self.layout is None else layout_named(self.layout)
        if not checked and (height, width) != (None, None):
            raise ValueError("height and width belong to the checked form. Pass checked=True.")

        if surface.view.ndim == 1:
            if stride is None or (checked and None in (height, width)):
                needed = "stride=, height= and width=" if checked else "stride="
                raise ValueError(f"{surface.name} is a 1-D buffer, so the call needs {needed}.")
            return Access(
                profile,
                element,
                stride,
                address=surface.address,
                layout=layout,
                checked=checked,
                row_index=row,
                col_index=col,
                height=height,
                width=width,
                capacity=surface.view.shape[0],
            )

        if surface.view.ndim != 2:
            raise ValueError(
                f"{surface.name} has shape {surface.logical_shape}, but must be a matrix or a 1-D "
                "buffer. Take one matrix of it."
            )
        if layout != surface.layout or stride not in (None, surface.stride):
            raise ValueError(
                f"{surface.name} is {surface.layout} with stride {surface.stride}, which the "
                f"call's layout and stride ({layout}, {digits(stride or surface.stride)}) "
                "contradict. Leave them out, or pass a 1-D buffer."
            )
        access = replace(surface.access(profile, element, row, col), checked=checked)
        return _narrowed(access, surface, height, width) if checked else access


def _narrowed(access: Access, surface: Surface, height: int | None, width: int | None) -> Access:
    """A checked access to the first `height` rows and `width` columns of a matrix."""
    rows, cols = surface.logical_shape
    height = rows if height is None else height
    width = cols if width is None else width
    for name, value, limit in (("height", height, rows), ("width", width, cols)):
        if value > limit:
            raise RestrictionError([wording.extent_beyond_array(surface.name, name, value, limit)])
    if surface.layout == Layout.PACKED:
        step = access.element.per_word
        if height % step and height != rows:  # pack() itself fills the last word with zeros
            raise ValueError(
                f"height {digits(height)} ends inside a packed word. Use a multiple of {step}."
            )
        height = round_up(height, step)
    stored_height, stored_width = to_storage(height, width, surface.layout, access.element)
    return replace(access, height=stored_height, width=stored_width)


def judge_fallback(access: Access, surface: Surface, is_store: bool) -> Verdict:
    """What remains when a tile is moved element by element: it must exist, and be in bounds."""
    unchecked = judge(replace(access, checked=False))
    errors = [error for error in unchecked.errors if error.rule == Rule.COMBINATION]
    gaps = [warning for warning in unchecked.warnings if warning.rule == Rule.COMPILER_GAP]
    rules = {Rule.BOUNDS}
    if access.layout == Layout.PACKED:
        rules.add(Rule.COLUMN_ALIGNMENT)
    if surface.view.ndim == 1:
        if is_store or access.stride < 0:
            rules.add(Rule.STRIDE_MIN)
        if stride_error := surface.unit_stride_error():
            errors.append(stride_error)
    # This profile has no stride limit to point to, so its advice fits a fallback too.
    without_limits = replace(access, profile=profile_named("dg2"))
    errors += [error for error in judge(without_limits).errors if error.rule in rules]
    return verdict_of([*errors, *gaps])

"""The words for each broken rule. Whether a rule is broken is decided in C++ alone."""

import math
from dataclasses import replace

from pyjm import _cxx_rules
from pyjm._arithmetic import round_up
from pyjm._rules.access import Access
from pyjm._rules.combinations import explain_tile
from pyjm._rules.verdict import Finding
from pyjm._wording import digits

Words = tuple[str, str]
_LINE = _cxx_rules.SURFACE_ALIGNMENT_BYTES
_TRANSPOSED = {
    "row_index": "col_index",
    "col_index": "row_index",
    "height": "width",
    "width": "height",
}


def explain(rule: str, access: Access, line_offset: int) -> Finding:
    return Finding(rule, *getattr(_Wording(access, line_offset), rule.replace("-", "_"))())


class _Wording:
    """A method for each rule, which returns its message and its fix."""

    def __init__(self, access: Access, line_offset: int) -> None:
        self.access = access
        self.line_offset = line_offset
        self.size = access.element.size
        self.step = access.element.per_word
        self.logically_packed = access.logical and access.layout == "packed"
        self.tile_rows, self.tile_cols = access.stored_shape or (1, 1)
        self.row_length = max(1 if access.checked else self.tile_cols, access.width or 1)
        self.stride_text = self.in_bytes("stride", access.stride)

    def in_bytes(self, name: str, count: int) -> str:
        unit = "byte" if self.size == 1 else "bytes"
        return f"{name} {digits(count)} × {self.size} {unit} = {digits(count * self.size)}"

    def given(self, field: str) -> tuple[str, int]:
        """A storage coordinate under the name, and with the value, that the caller used."""
        value = getattr(self.access, field) or 0
        if self.access.logical and self.access.layout == "col_major":
            return _TRANSPOSED[field], value
        if not self.logically_packed:
            return field, value
        if field in ("col_index", "width"):
            return field, value // self.step
        within_word = (self.access.col_index or 0) % self.step if field == "row_index" else 0
        return field, value * self.step + within_word

    def stride_in_multiples(self, of_bytes: int, at_least: int = 1) -> int:
        wanted = max(self.access.stride, self.row_length, at_least)
        return round_up(wanted, of_bytes // math.gcd(of_bytes, self.size))

    def legal_stride(self) -> int:
        return self.stride_in_multiples(
            _cxx_rules.required_stride_multiple(self.access.profile.name, self.access.element.name)
        )

    def clean_stride(self) -> int:
        """The first stride from this one on that draws no finding which a stride can cure."""

        def broken_at(stride: int) -> set[str]:
            return set(replace(self.access, stride=stride, capacity=None).evaluate()[0])

        # Whole lines with room to spare: what is still found there is not the stride's doing.
        roomy = self.stride_in_multiples(_LINE) + 2 * _LINE // self.size
        if self.access.profile.has_block_io:
            roomy = min(roomy, _cxx_rules.MAX_STRIDE_BYTES // self.size)
        incurable = broken_at(roomy)
        return next(s for s in range(self.legal_stride(), roomy + 1) if broken_at(s) <= incurable)

    def padded_advice(self) -> str:
        """What follows a stride that is advised, for whoever would rather keep whole lines."""
        padding = self.access.profile.preferred_stride_multiple
        padded = self.stride_in_multiples(padding, at_least=self.clean_stride())
        return f"padded to {padding} bytes: {digits(padded)}."

    def next_strides(self) -> str:
        profile, legal = self.access.profile, self.legal_stride()
        if profile.has_block_io and legal * self.size > _cxx_rules.MAX_STRIDE_BYTES:
            return self.stride_max()[1]
        clean = self.clean_stride()
        unwarned = "" if clean == legal else f"first with no warning: {digits(clean)}; "
        return f"Next legal stride: {digits(legal)}; {unwarned}{self.padded_advice()}"

    def nearest(self, name: str, value: int, step: int) -> str:
        below = max(value, 0) // step * step
        return f"Use a {name} that is, such as {digits(below)} or {digits(below + step)}."

    def combination(self) -> Words:
        return explain_tile(self.access)

    def stride_multiple(self) -> Words:
        needed = _cxx_rules.required_stride_multiple(
            self.access.profile.name, self.access.element.name
        )
        return f"{self.stride_text}, not a multiple of {needed}.", self.next_strides()

    def stride_max(self) -> Words:
        return (
            f"{self.stride_text}, above the limit of 2^24 = {_cxx_rules.MAX_STRIDE_BYTES}.",
            f"Largest legal stride: {_cxx_rules.MAX_STRIDE_BYTES // self.size}. Split the matrix "
            "into narrower ones, or use fallback=True.",
        )

    def stride_min(self) -> Words:
        stride = digits(self.access.stride)
        if self.access.stride < 1:
            return f"stride {stride} is not positive.", self.next_strides()
        return (
            f"stride {stride} is less than the {digits(self.row_length)} elements of a stored "
            "row, so rows overlap.",
            self.next_strides(),
        )

    def base_alignment(self) -> Words:
        needed = _cxx_rules.required_base_alignment(
            self.access.profile.name, self.access.element.name
        )
        extra = self.access.address % needed
        return (
            f"address {digits(self.access.address)} is not a multiple of {needed} bytes.",
            f"Start {extra} bytes earlier or {needed - extra} later, or copy the data with "
            "pyjm.asarray.",
        )

    def column_alignment(self) -> Words:
        name, value = self.given("row_index" if self.logically_packed else "col_index")
        return (
            f"{name} {digits(value)} is not a multiple of {self.step}, so the tile would start "
            f"inside a 32-bit word of {self.access.element.name}.",
            self.nearest(name, value, self.step),
        )

    def row_alignment(self) -> Words:
        name, value = self.given("row_index")
        step = self.step**2 if self.logically_packed else self.step
        return (
            f"{name} {digits(value)} is not a multiple of {step}, as the specification's wording "
            "asks. The hardware restricts only the other index.",
            self.nearest(name, value, step),
        )

    def width_multiple(self) -> Words:
        name, value = self.given("width")
        return (
            f"{name} {digits(value)} is not a multiple of {self.step}, which a checked access to "
            f"{self.access.element.name} needs.",
            f"Pad the matrix to a {name} of {digits(round_up(value, self.step))}, or use "
            "fallback=True.",
        )

    def bounds(self) -> Words:
        for field, low, high in (
            ("row_index", 0, _cxx_rules.MAX_INDEX),
            ("col_index", 0, _cxx_rules.MAX_INDEX),
            ("height", 1, _cxx_rules.MAX_EXTENT),
            ("width", 1, _cxx_rules.MAX_EXTENT),
        ):
            stored = getattr(self.access, field)
            if stored is not None and not low <= stored <= high:
                name, value = self.given(field)
                fix = "Address the tile from a pointer or a slice that starts just before it."
                if stored < low:
                    fix = "Pass a matrix with cells." if low else "Count from the matrix's start."
                return (
                    f"{name} {digits(value)} is out of bounds: it must lie in {low}..{high}.",
                    fix,
                )
        return self.past_the_edge() or self.past_the_allocation()

    def past_the_edge(self) -> Words | None:
        if self.access.checked:
            return None
        for index, extent, span in (
            ("row_index", "height", self.tile_rows),
            ("col_index", "width", self.tile_cols),
        ):
            limit = getattr(self.access, extent)
            if limit is not None and (getattr(self.access, index) or 0) + span > limit:
                (name, start), (extent_name, size) = self.given(index), self.given(extent)
                if self.logically_packed:
                    span = span * self.step if index == "row_index" else span // self.step
                return (
                    f"{name} {start} + {span} = {start + span} is out of bounds: the matrix's "
                    f"{extent_name} is {size}.",
                    (f"Use a {name} of at most {size - span}" if size >= span else "Pad it")
                    + ", or use the checked form.",
                )
        return None

    def past_the_allocation(self) -> Words:
        access = self.access
        rows = (access.row_index or 0) + self.tile_rows
        cols = (access.col_index or 0) + self.tile_cols
        if access.checked:
            rows, cols = min(rows, access.height or rows), min(cols, access.width or cols)
        needed = digits((rows - 1) * access.stride + cols)
        return (
            f"the tile at row_index {access.row_index or 0}, col_index {access.col_index or 0} "
            f"with stride {digits(access.stride)} is out of bounds: it needs {needed} elements, "
            f"and the buffer has {access.capacity}.",
            f"Lower the indices or the stride, or allocate {needed} elements.",
        )

    def pitch_multiple(self) -> Words:
        pitch = _cxx_rules.PITCH_MULTIPLE_BYTES
        return (
            f"{self.stride_text}, not a multiple of {pitch}. That is legal, but 2D block IO is "
            f"documented for multiples of {pitch}, and BMG has failed without.",
            f"Use stride {digits(self.clean_stride())}; {self.padded_advice()}",
        )

    def narrow_surface(self) -> Words:
        least = _cxx_rules.MIN_SURFACE_WIDTH_BYTES
        width = self.access.width if self.access.checked else None
        name = "stride" if width is None else "stored width"
        enough = self.clean_stride() if width is None else least // self.size
        return (
            f"{self.in_bytes(name, width or self.access.stride)}, narrower than the {least} bytes "
            "that 2D block IO is documented for.",
            f"Pad the matrix to a {name} of {enough}.",
        )

    def tall_surface(self) -> Words:
        name, value = self.given("height")
        return (
            f"{name} {digits(value)} is above the 2^24 stored rows that 2D block IO is documented "
            "for.",
            "Address the tile from a pointer or a slice that starts just before it.",
        )

    def clipping(self) -> Words:
        row_bytes, pitch = self.tile_cols * self.size, self.access.stride * self.size
        return (
            f"the tile starts {self.line_offset} bytes into a {_LINE}-byte line, and "
            f"{self.line_offset} + {row_bytes} exceeds the stride's {pitch}"
            " bytes. Intel's compiler makes the 2D surface only one stride wide, so the last "
            "columns load as 0 and are not stored, as its machine code shows.",
            f"Use stride {self.stride_in_multiples(_LINE)} on a {_LINE}-byte aligned matrix, as "
            "pyjm.asarray gives.",
        )

    def checked_base_alignment(self) -> Words:
        return (
            f"the base address is {self.access.address % _LINE} bytes past a multiple of {_LINE}. "
            f"A checked access hands it to the hardware as it is, which asks for {_LINE}.",
            "Pass the aligned start of the matrix, and move the offset into the indices.",
        )

    def single_row_alignment(self) -> Words:
        return (
            f"a 1×64 accumulator starts {self.line_offset} bytes into a {_LINE}-byte line. Intel's "
            f"compiler accesses it as rows of {_LINE} bytes, which must be aligned.",
            f"Start it on a multiple of {_LINE} bytes.",
        )

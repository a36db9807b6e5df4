"""Where the specifications are ambiguous, and how the suite interprets them."""

COL_MAJOR_INDICES = (
    "The indices of a column-major offset access are not defined. We take them as storage "
    "coordinates, as they are in the checked forms."
)
LITERAL_ROW_RULE = (
    "The specification restricts row_index, where hardware restricts the column. We take that for "
    "a slip, and any row as legal."
)
UNRESTRICTED_STRIDE = (
    "No stride rule is stated for this architecture. We take a stride of part of a word as legal."
)
SIGNED_ZERO = "The specification leaves the arithmetic open. We expect IEEE 754's sign of a zero."
OPERAND_FILL_WINDOW = (
    "The window of a checked fill is not defined for A and B, whose words may hold several "
    "elements. We take it in logical elements."
)
MIXED_OWNERSHIP = (
    "The specification pairs elements by position, but DPC++ pairs them by their slot in a "
    "work-item, which differs between these two tiles. We follow the specification."
)

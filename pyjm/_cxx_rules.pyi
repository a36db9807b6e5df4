from typing import Any

_Dimension = tuple[int, bool]
_Combination = tuple[_Dimension, _Dimension, _Dimension, str, str, str, str]

RULE_IS_ERROR: dict[str, bool]
ELEMENTS: dict[str, tuple[int, int]]
USES: tuple[str, ...]
LAYOUTS: tuple[str, ...]
RULE_BY_CODE: dict[int, str]
ELEMENT_BY_CODE: dict[int, str]
USE_BY_CODE: dict[int, str]
LAYOUT_BY_CODE: dict[int, str]
FORM_BY_CODE: dict[int, str]
OPERATION_BY_CODE: dict[int, str]
UNKNOWN_CAPACITY: int
OUTSIDE_ALLOCATIONS: int
IN_LOCAL_MEMORY: int
IN_SCRATCH: int
LOCAL_PARAMETER_COUNT: int
MAX_STRIDE_BYTES: int
MAX_INDEX: int
MAX_EXTENT: int
PITCH_MULTIPLE_BYTES: int
SURFACE_ALIGNMENT_BYTES: int
MIN_SURFACE_WIDTH_BYTES: int
MAX_SURFACE_HEIGHT: int

def log_layout() -> Any: ...
def instrument_local_memory(spirv: bytes, /) -> tuple[bytes, list[str]]: ...
def profiles() -> list[dict[str, Any]]: ...
def combinations(arch: str, /) -> list[_Combination]: ...
def required_stride_multiple(arch: str, type: str, /) -> int: ...
def required_base_alignment(arch: str, type: str, /) -> int: ...
def to_storage(row: int, col: int, layout: str, type: str, /) -> tuple[int, int]: ...
def evaluate(
    arch: str,
    type: str,
    stride: int,
    address: int,
    layout: str,
    checked: bool,
    use: str | None,
    shape: tuple[int, int] | None,
    row_index: int | None,
    col_index: int | None,
    height: int | None,
    width: int | None,
    capacity: int | None,
) -> tuple[list[str], list[str], int]: ...

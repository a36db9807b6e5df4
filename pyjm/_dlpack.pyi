from collections.abc import Sequence
from typing import Any

def consume(capsule: object, /) -> dict[str, Any]: ...
def produce(
    owner: object,
    pointer: int,
    byte_offset: int,
    shape: Sequence[int],
    strides: Sequence[int],
    type: tuple[int, int],
    device: tuple[int, int],
    read_only: bool,
    versioned: bool,
) -> object: ...

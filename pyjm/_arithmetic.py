"""Rounding up, exactly, for integers of any size."""


def divide_up(value: int, divisor: int) -> int:
    return -(-value // divisor)


def round_up(value: int, multiple: int) -> int:
    return divide_up(value, multiple) * multiple

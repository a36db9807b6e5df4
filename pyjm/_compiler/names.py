"""Kernels' symbols, as a person would write them."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterable

from pyjm._compiler.spirv import KERNEL_PREFIX

# A lambda's or a functor's kernel has the symbol of the type that names it.
_TYPE_PREFIX = "typeinfo name for "
_PARENTHESES = re.compile(r"\([^()]*\)(?: const(?=::))?")


def demangled(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    if not (text := demangle(symbol.encode(), None, None, None)):
        return symbol
    try:
        return ctypes.string_at(text).decode()
    finally:
        ctypes.CDLL(None).free(ctypes.c_void_p(text))


def readable_names(symbols: Iterable[str]) -> dict[str, str]:
    """Each symbol's name. Parameter lists are left out, unless they tell two kernels apart."""
    names = {symbol: symbol for symbol in symbols}
    for shorten in (_full_name, _short_name):
        shorter = {symbol: shorten(symbol) for symbol in names}
        uses = Counter(shorter.values())
        names |= {symbol: name for symbol, name in shorter.items() if uses[name] == 1}
    return names


def _full_name(symbol: str) -> str:
    name = demangled(symbol)
    if name == symbol:
        return symbol
    name = name.removeprefix(_TYPE_PREFIX).removeprefix("void ").replace(KERNEL_PREFIX, "")
    for unwritten in ("_V1::", "detail::half_impl::", "(anonymous namespace)::"):
        name = name.replace(unwritten, "")
    return name


def _short_name(symbol: str) -> str:
    name = _full_name(symbol)
    while _PARENTHESES.search(name):
        name = _PARENTHESES.sub("", name)
    return re.sub(r"\{(lambda#\d+)\}(?:::operator(?=::))?", r"\1", name)

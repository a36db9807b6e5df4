"""Reading a zebin, the ELF file in which Intel's graphics compiler leaves a module."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Section, SymbolTableSection

from pyjm._compiler.isa.ze_info import read_ze_info

CODE_PREFIX = ".text."
DATA_PREFIX = ".data."
_ZEROS_PREFIX = ".bss."
_LONGEST_NAME = 128


@dataclass(frozen=True)
class Symbol:
    name: str
    section: str | None  # None if the module does not define it
    offset: int
    size: int


@dataclass(frozen=True)
class Relocation:
    section: str
    offset: int
    type: int
    symbol: Symbol
    addend: int


class Zebin:
    def __init__(self, binary: bytes) -> None:
        self._binary = binary
        self._elf = ELFFile(io.BytesIO(binary))
        self._sections = list(self._elf.iter_sections())
        tables = (section for section in self._sections if isinstance(section, SymbolTableSection))
        self.symbols = [self._symbol(entry) for table in tables for entry in table.iter_symbols()]
        ze_info = next(section for section in self._sections if section.name == ".ze_info")
        self.metadata = read_ze_info(ze_info.data())

    def with_short_names(self) -> tuple[bytes, dict[str, str]]:
        """A copy whose code sections have names that fit a file, and each one's name there."""
        copy = bytearray(self._binary)
        new_names = {}
        name_table = self._sections[self._elf.get_shstrndx()]["sh_offset"]
        for number, section in enumerate(self._sections):
            if not section.name.startswith(CODE_PREFIX):
                continue
            name = section.name
            if len(name) > _LONGEST_NAME:
                name = f"{CODE_PREFIX}{number}"
                start = name_table + section["sh_name"]
                copy[start : start + len(name) + 1] = name.encode() + b"\0"
            new_names[section.name] = name
        return bytes(copy), new_names

    def data_sections(self) -> Iterator[tuple[str, int, bytes]]:
        """Each one's name, size and contents. The zeros of .bss.X follow .data.X, as one."""
        names = (section.name.replace(_ZEROS_PREFIX, DATA_PREFIX) for section in self._sections)
        for name in dict.fromkeys(names):  # each once, in their order
            if name.startswith(DATA_PREFIX):
                zeros = self._size_of(name.replace(DATA_PREFIX, _ZEROS_PREFIX))
                contents = b"".join(section.data() for section in self._sections_named(name))
                yield name, self._size_of(name) + zeros, contents

    def relocations(self) -> Iterator[Relocation]:
        """Those of code and data, and not of debugging information."""
        for table in self._sections:
            if not isinstance(table, RelocationSection):
                continue
            section = self._sections[table["sh_info"]].name
            if section.startswith((CODE_PREFIX, DATA_PREFIX)):
                for entry in table.iter_relocations():
                    symbol = self.symbols[entry["r_info_sym"]]
                    addend = entry["r_addend"] if entry.is_RELA() else 0
                    yield Relocation(
                        section, entry["r_offset"], entry["r_info_type"], symbol, addend
                    )

    def _sections_named(self, name: str) -> list[Section]:
        return [section for section in self._sections if section.name == name]

    def _size_of(self, name: str) -> int:
        return sum(section["sh_size"] for section in self._sections_named(name))

    def _symbol(self, entry: Any) -> Symbol:
        index, offset = entry["st_shndx"], entry["st_value"]
        section = self._sections[index].name if isinstance(index, int) else None
        if section and section.startswith(_ZEROS_PREFIX):
            section = section.replace(_ZEROS_PREFIX, DATA_PREFIX)
            offset += self._size_of(section)
        return Symbol(entry.name, section, offset, entry["st_size"])

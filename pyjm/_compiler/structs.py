"""C++ structures that a kernel takes by value, declared in Python and checked by the compiler.

    class Window(CxxStruct, name="pyjm::window"):
        height: UInt64
        width: UInt64

`bytes(Window(height=8, width=16))` is the kernel's argument. `Window.static_asserts()` goes into
the kernel's source, and fails the build unless both sides have the same layout.
"""

import dataclasses
import operator
import struct
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, NamedTuple, dataclass_transform, get_type_hints

from pyjm._arithmetic import round_up

_ANY_SCALAR_CODE = "8s"

# The types of fields, with their codes in the module `struct`. A field may also be a CxxStruct.
Pointer = Annotated[int, "Q"]
Int64 = Annotated[int, "q"]
UInt64 = Annotated[int, "Q"]
Int32 = Annotated[int, "i"]
UInt32 = Annotated[int, "I"]
# The bytes of an `alignas(8) T`, where T is a template's parameter and has at most 8 bytes.
AnyScalar = Annotated[bytes, _ANY_SCALAR_CODE]


class _Member(NamedTuple):
    """A field that is no structure."""

    path: str  # the same in both languages, such as "first.base"
    code: str
    offset: int


class _Layout(NamedTuple):
    members: list[_Member]  # at any depth, in the order of their offsets
    size: int
    alignment: int


@dataclass_transform(eq_default=False)
class CxxStruct:
    """A subclass is a dataclass, with the C++ structure's fields under their names and in order."""

    cxx_name: ClassVar[str]
    cxx_layout: ClassVar[_Layout]
    _pack: ClassVar[Callable[[Any], bytes]]

    def __init_subclass__(cls, *, name: str) -> None:
        fields = dataclasses.fields(dataclasses.dataclass(eq=False)(cls))  # type: ignore[arg-type]
        types = get_type_hints(cls, include_extras=True)
        cls.cxx_name = name
        cls.cxx_layout = _lay_out([_field_layout(each.name, types[each.name]) for each in fields])
        cls._pack = _packer_for(cls.cxx_layout)

    def __bytes__(self) -> bytes:
        """Raises struct.error if a value does not fit its field."""
        return self._pack()

    @classmethod
    def static_asserts(cls, *template_arguments: str) -> str:
        """Lines of C++ that check the size, and the offset and size of each field, at any depth."""
        name = cls.cxx_name + (f"<{', '.join(template_arguments)}>" if template_arguments else "")
        checks = {"its size": f"sizeof({name}) == {cls.cxx_layout.size}"}
        for path, code, offset in cls.cxx_layout.members:
            relation = "<=" if code == _ANY_SCALAR_CODE else "=="
            checks[f"the field {path}"] = (
                f"__builtin_offsetof({name}, {path}) == {offset} && "
                f"sizeof(static_cast<{name} *>(nullptr)->{path}) {relation} {struct.calcsize(code)}"
            )
        return "".join(
            f'static_assert({check}, "{cls.cxx_name} and {cls.__name__} differ in {what}");\n'
            for what, check in checks.items()
        )


def _field_layout(name: str, annotation: Any) -> _Layout:
    """With offsets from the field's own start."""
    if isinstance(annotation, type) and issubclass(annotation, CxxStruct):
        nested = annotation.cxx_layout
        members = [member._replace(path=f"{name}.{member.path}") for member in nested.members]
        return nested._replace(members=members)
    if not hasattr(annotation, "__metadata__"):
        raise TypeError(f"the field {name} has no C++ type. Use Int64, Pointer or the like.")
    (code,) = annotation.__metadata__
    size = struct.calcsize(code)
    return _Layout([_Member(name, code, 0)], size, alignment=size)


def _lay_out(fields: list[_Layout]) -> _Layout:
    """As C++ does: each field starts at the next multiple of its alignment."""
    members, end = [], 0
    for field in fields:
        start = round_up(end, field.alignment)
        members += [member._replace(offset=start + member.offset) for member in field.members]
        end = start + field.size
    alignment = max(field.alignment for field in fields)
    return _Layout(members, round_up(end, alignment), alignment)


def _packer_for(layout: _Layout) -> Callable[[Any], bytes]:
    codes = "="  # the padding is written out, as "x"
    for member in layout.members:
        codes += "x" * (member.offset - struct.calcsize(codes)) + member.code
    pack = struct.Struct(codes + "x" * (layout.size - struct.calcsize(codes))).pack
    values_of = operator.attrgetter(*(member.path for member in layout.members))
    if len(layout.members) == 1:  # attrgetter then gives the value itself, not a tuple
        return lambda instance: pack(values_of(instance))
    return lambda instance: pack(*values_of(instance))

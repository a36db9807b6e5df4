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

# The types of fields, with their codes in the module `struct`. A field may also be a CxxStruct.
Pointer = Annotated[int, "Q"]
Int64 = Annotated[int, "q"]
UInt64 = Annotated[int, "Q"]
Int32 = Annotated[int, "i"]
UInt32 = Annotated[int, "I"]
# The bytes of an `alignas(8) T`, where T is a template's parameter and has at most 8 bytes.
AnyScalar = Annotated[bytes, "8s"]


class _Member(NamedTuple):
    """A field that is no structure."""

    path: str  # the same in both languages, such as "first.base"
    code: str
    offset: int


@dataclass_transform(eq_default=False)
class CxxStruct:
    """A subclass is a dataclass, with the C++ structure's fields under their names and in order."""

    _name: ClassVar[str]
    _members: ClassVar[list[_Member]]
    _alignment: ClassVar[int]
    _packer: ClassVar[struct.Struct]
    _values_of: ClassVar[Callable[[Any], tuple[Any, ...]]]

    def __init_subclass__(cls, *, name: str) -> None:
        fields = dataclasses.fields(dataclasses.dataclass(eq=False)(cls))  # type: ignore[arg-type]
        types = get_type_hints(cls, include_extras=True)
        cls._name, cls._members, cls._alignment = name, [], 1
        end = 0
        for field in fields:
            members, size, alignment = _layout_of(field.name, types[field.name])
            start = round_up(end, alignment)
            cls._members += [each._replace(offset=start + each.offset) for each in members]
            cls._alignment = max(cls._alignment, alignment)
            end = start + size
        cls._packer = _packer_for(cls._members, round_up(end, cls._alignment))
        cls._values_of = staticmethod(_getter_for(cls._members))

    def __bytes__(self) -> bytes:
        """Raises struct.error if a value does not fit its field."""
        return self._packer.pack(*type(self)._values_of(self))

    @classmethod
    def static_asserts(cls, *template_arguments: str) -> str:
        """Lines of C++ that check the size, and the offset and size of each field, at any depth."""
        name = cls._name + (f"<{', '.join(template_arguments)}>" if template_arguments else "")
        checks = {"its size": f"sizeof({name}) == {cls._packer.size}"}
        for path, code, offset in cls._members:
            relation = "<=" if code.endswith("s") else "=="
            checks[f"the field {path}"] = (
                f"__builtin_offsetof({name}, {path}) == {offset} && "
                f"sizeof(static_cast<{name} *>(nullptr)->{path}) {relation} {struct.calcsize(code)}"
            )
        return "".join(
            f'static_assert({check}, "{cls._name} and {cls.__name__} differ in {what}");\n'
            for what, check in checks.items()
        )


def _layout_of(name: str, annotation: Any) -> tuple[list[_Member], int, int]:
    """A field's members, size and alignment."""
    if isinstance(annotation, type) and issubclass(annotation, CxxStruct):
        members = [each._replace(path=f"{name}.{each.path}") for each in annotation._members]
        return members, annotation._packer.size, annotation._alignment
    if not hasattr(annotation, "__metadata__"):
        raise TypeError(f"the field {name} has no C++ type. Use Int64, Pointer or the like.")
    (code,) = annotation.__metadata__
    size = struct.calcsize(code)
    return [_Member(name, code, 0)], size, size


def _packer_for(members: list[_Member], size: int) -> struct.Struct:
    codes = "="
    for member in members:
        codes += "x" * (member.offset - struct.calcsize(codes)) + member.code
    return struct.Struct(codes + "x" * (size - struct.calcsize(codes)))


def _getter_for(members: list[_Member]) -> Callable[[Any], tuple[Any, ...]]:
    getter = operator.attrgetter(*(member.path for member in members))
    # For one name, attrgetter gives the value itself rather than a tuple.
    return getter if len(members) > 1 else lambda instance: (getter(instance),)

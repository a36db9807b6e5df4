"""The child that a process's stand-in driver starts for its builds. It ends with that process.

Standard input is a socket. A message is its number of fields, and then each field's length and
bytes; sycl_src/simulator/driver/build_client.cpp is the other end.
"""

import contextlib
import signal
import socket
from collections.abc import Sequence
from typing import BinaryIO, cast

from pyjm._compiler import spirv
from pyjm._errors import CompileError, DeviceError
from pyjm._simulator import builds

_NUMBER_BYTES = 8


def answer(request: bytes, fields: Sequence[bytes]) -> list[bytes]:
    if request == b"constant_sizes":
        module, *constant_ids = fields
        sizes = spirv.specialisation_sizes(module)
        return [b"%d" % sizes.get(int(number), 0) for number in constant_ids]
    if request == b"specialise":
        module, *constants = fields  # all their IDs, and then all their values
        count = len(constants) // 2
        values = zip(map(int, constants[:count]), constants[count:], strict=True)
        return [spirv.specialised(module, dict(values))]
    try:
        if request == b"load":
            built = builds.load(fields[0])
        else:
            options, *modules = fields
            built = builds.build(options.decode(errors="surrogateescape"), modules)
    except (CompileError, DeviceError, OSError) as error:
        return [str(error).encode(errors="replace")]  # a log with no binary means failure
    return [built["log"], built["binary"], built["program"]]


def _read_number(stream: BinaryIO) -> int:
    if len(digits := stream.read(_NUMBER_BYTES)) < _NUMBER_BYTES:
        raise EOFError
    return int.from_bytes(digits, "little")


def _read_message(stream: BinaryIO) -> list[bytes]:
    fields = []
    for _ in range(_read_number(stream)):
        length = _read_number(stream)
        fields.append(stream.read(length))
    return fields


def _encode_number(value: int) -> bytes:
    return value.to_bytes(_NUMBER_BYTES, "little")


def _encode_message(fields: Sequence[bytes]) -> bytes:
    encoded_fields = (_encode_number(len(field)) + field for field in fields)
    return _encode_number(len(fields)) + b"".join(encoded_fields)


def serve(connection: socket.socket) -> None:
    requests = cast(BinaryIO, connection.makefile("rb"))
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            request, *fields = _read_message(requests)
            connection.sendall(_encode_message(answer(request, fields)))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the driver reports that the build has ended
    serve(socket.socket(fileno=0))

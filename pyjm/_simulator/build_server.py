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
        sizes = spirv.specialisation_sizes(fields[0])
        return [b"%d" % sizes.get(int(number), 0) for number in fields[1:]]
    if request == b"specialise":
        count = len(fields) // 2
        values = zip(map(int, fields[1 : 1 + count]), fields[1 + count :], strict=True)
        return [spirv.specialised(fields[0], dict(values))]
    try:
        if request == b"load":
            built = builds.load(fields[0])
        else:
            built = builds.build(fields[0].decode(errors="surrogateescape"), fields[1:])
    except (CompileError, DeviceError, OSError) as error:
        return [str(error).encode(errors="replace")]
    return [built["log"], built["binary"], built["program"]]


def _read_number(stream: BinaryIO) -> int:
    if len(digits := stream.read(_NUMBER_BYTES)) < _NUMBER_BYTES:
        raise EOFError
    return int.from_bytes(digits, "little")


def _number(value: int) -> bytes:
    return value.to_bytes(_NUMBER_BYTES, "little")


def serve(connection: socket.socket) -> None:
    requests = cast(BinaryIO, connection.makefile("rb"))
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            request, *fields = (
                requests.read(_read_number(requests)) for _ in range(_read_number(requests))
            )
            reply = answer(request, fields)
            connection.sendall(
                _number(len(reply)) + b"".join(_number(len(it)) + it for it in reply)
            )


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the driver reports that the build has ended
    serve(socket.socket(fileno=0))

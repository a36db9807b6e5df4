"""A user's own headers, which the cache has to know about as it does about pyjm's."""

import hashlib
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

_FOLDER_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter", "--include-directory=")
_FILE_FLAGS = ("-include", "-imacros", "--include=")
_INCLUDE = re.compile(
    rb'(?:#\s*include(?:_next)?\b|__has_include\w*\s*\()\s*(?:"([^"\n]+)"|<([^>\n]+)>|(?=\w))'
)


def with_absolute_paths(options: Iterable[str]) -> tuple[str, ...]:
    """The compiler works in a folder of its own. A flag and its path also become one option."""
    remaining, result = iter(options), []
    for option in remaining:
        if flag := _path_flag(option):
            path = option.removeprefix(flag).strip() or next(remaining, "")
            if not path:
                raise ValueError(f"option {flag} names no path. Put one after it.")
            # A file that is not here may be on the include path.
            is_here = flag in _FOLDER_FLAGS or Path(path).is_file()
            option = flag + (str(Path(path).absolute()) if is_here else path)
        result.append(option)
    return tuple(result)


def stamp(text: str, options: Sequence[str]) -> str:
    """A line of C++ that changes with every header that `text` could reach through `options`.

    Conditions are ignored, so it may count too many. `options` come from `with_absolute_paths`.
    """
    paths = [(flag, each.removeprefix(flag)) for each in options if (flag := _path_flag(each))]
    folders = [Path(path) for flag, path in paths if flag in _FOLDER_FLAGS]
    forced = "".join(f'\n#include "{path}"' for flag, path in paths if flag in _FILE_FLAGS)

    digest, seen = hashlib.sha256(), set()
    waiting: list[tuple[bytes, list[Path]]] = [((text + forced).encode(errors="replace"), [])]
    while waiting:
        content, beside = waiting.pop()
        for quoted, angled in _INCLUDE.findall(content):
            if not (name := (quoted or angled).decode(errors="surrogateescape")):
                return f"// {uuid.uuid4().hex}"  # a macro names it: never reuse this build
            for path, found in _candidates(name, [*beside, *folders]):
                if path not in seen:
                    seen.add(path)
                    digest.update(f"{path!r} {len(found)}".encode() + found)
                    waiting.append((found, [path.parent]))
    return f"// {digest.hexdigest()}"


def _path_flag(option: str) -> str | None:
    return next((flag for flag in (*_FOLDER_FLAGS, *_FILE_FLAGS) if option.startswith(flag)), None)


def _candidates(name: str, folders: Sequence[Path]) -> Iterator[tuple[Path, bytes]]:
    for path in [Path(name)] if Path(name).is_absolute() else [each / name for each in folders]:
        try:
            if path.is_file():
                yield path.parent.resolve() / path.name, path.read_bytes()
        except (OSError, ValueError):  # the compiler will say what is wrong with it
            continue

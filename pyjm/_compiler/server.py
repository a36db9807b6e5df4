"""The child process that runs the compilers, which take their process down when they crash."""

import contextlib
import os
import pickle
import shutil
import sys
import threading
from multiprocessing.connection import Connection


def _exit_with_parent(folder: str) -> None:
    """Standard input closes when the parent ends, however it ends, and even in mid-compile."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def serve(connection: Connection, folder: str) -> None:
    """Answers each request of `client.run_compiler` with files, or with what went wrong."""
    watcher = threading.Thread(target=_exit_with_parent, args=[folder], daemon=True)
    watcher.start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            request = connection.recv_bytes()
            try:
                task, arguments = pickle.loads(request)  # imports the task's module, which may fail
                reply: dict[str, bytes] | OSError | str = task(*arguments)
            except OSError as error:
                reply = error
            except Exception as error:
                reply = str(error)
            connection.send(reply)
    watcher.join()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[-1])

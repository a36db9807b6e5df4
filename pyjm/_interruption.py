"""Ctrl-C, a batch scheduler's SIGTERM and a lost terminal all end a run in good order."""

import signal
from typing import Self

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def signal_behind(interrupt: KeyboardInterrupt) -> int:
    return int(interrupt.args[0]) if interrupt.args else signal.SIGINT


class Interruption:
    """While it is entered and armed, each of them raises KeyboardInterrupt."""

    def __init__(self, *, only_once: bool = False) -> None:
        self._only_once = only_once
        self.signal: int = signal.SIGINT
        self.is_armed = True

    def __enter__(self) -> Self:
        self._previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}
        if self._previous[signal.SIGHUP] == signal.SIG_IGN:  # as under nohup
            del self._previous[signal.SIGHUP]
        for number in self._previous:
            signal.signal(number, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _receive(self, number: int, _: object) -> None:
        if self.is_armed:
            self.signal = number
            self.is_armed = not self._only_once
            raise KeyboardInterrupt(number)

"""The commands' terminal output."""

from rich.console import Console


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which here means that a case failed."""
        self.quiet = True
        raise BrokenPipeError


def plain_console(*, stderr: bool = False) -> Console:
    """Names and logs are never markup, and a command stays on one line to be copied."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)

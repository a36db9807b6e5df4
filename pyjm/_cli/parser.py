"""An argument parser that suggests the flag or command that was meant."""

import argparse
from collections.abc import Sequence
from typing import Any

from pyjm._wording import suggestion


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(**settings, allow_abbrev=False)
        self._words: Sequence[str] = ()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Leaves nothing unknown, so that a subcommand's own parser reports its own typos."""
        self._words = args or ()
        parsed, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return parsed, unknown

    def error(self, message: str) -> Any:
        hint = self._hint_for_misspelt_flag()
        super().error(f"{message}.{hint}" if hint else message)

    def _hint_for_misspelt_flag(self) -> str:
        known = [flag for action in self._actions for flag in action.option_strings]
        for word in self._words:
            flag = word.partition("=")[0]
            if flag.startswith("--") and flag not in known and (hint := suggestion(flag, known)):
                return hint
        return ""

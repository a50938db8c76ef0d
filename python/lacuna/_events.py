"""Showing what a child reports: progress as a bar, notes in the log, and an error."""

import functools
import json
import logging
import re
import sys
from collections.abc import Callable
from typing import Any

from ._errors import LacunaError, OptionError

log = logging.getLogger("lacuna")

_WRONG_USAGE = 2

# The caller knows where its own files are, and the others are temporary.
_ABOUT_OUTPUT = ("saved the model as ", "wrote ")

# Any other note says that something was left out or cut short, and so is a warning.
_ROUTINE = re.compile(r"(trained|MRR|blending in|resuming|added|the text mentions|proofs that) ")


class Events:
    """Takes the lines of a child's stderr. `reword` hides temporary files in their messages."""

    def __init__(self, reword: Callable[[str], str], *, progress: bool = False) -> None:
        self._reword = reword
        self._progress = progress
        self._bar: Any = None
        self._errors: list[str] = []
        self._crash: list[str] = []

    def take(self, line: bytes) -> None:
        if not line.startswith(b'{"') or not line.endswith(b"}\n"):
            self._crash.append(line.decode(errors="replace"))
            return
        event = json.loads(line)
        if "error" in event:
            self._errors.append(self._reword(event["error"]))
        elif "note" in event and not event["note"].startswith(_ABOUT_OUTPUT):
            self.end_bar()
            level = logging.INFO if _ROUTINE.match(event["note"]) else logging.WARNING
            log.log(level, "%s", self._reword(event["note"]))
        elif "stage" in event and self._progress:
            self._draw(event["stage"], event["status"], event.get("share", 0))

    def failure(self, status: int) -> LacunaError:
        """Return the error of a child that ended with this status."""
        if not self._errors:
            return LacunaError(f"lacuna ended with status {status}\n{''.join(self._crash)}".strip())
        return (OptionError if status == _WRONG_USAGE else LacunaError)(self._errors[-1])

    def end_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _draw(self, stage: str, status: str, share: float) -> None:
        if self._bar is None:
            # None turns the bar off where stderr is a file or a pipe, as a notebook's also is.
            hidden = False if "ipykernel" in sys.modules else None
            layout = "{l_bar}{bar}| {elapsed}{postfix}"
            self._bar = _bars()(desc=stage, total=1, leave=False, disable=hidden, bar_format=layout)
        self._bar.n = min(share, 1)
        self._bar.set_description_str(stage, refresh=False)
        self._bar.set_postfix_str(status)


@functools.cache
def _bars() -> Any:
    """Return a kind of tqdm that locks threads alone: its usual lock starts a lasting process."""
    from tqdm import auto, std  # only now, as in a notebook it loads the widgets

    return type("Bar", (auto.tqdm,), {"_lock": std.TqdmDefaultWriteLock.th_lock})  # type: ignore[attr-defined]

"""One run of the binary: keywords to flags, tables to temporary files, and rows back."""

import json
import os
import queue
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import pandas as pd

from . import _binary, _tables
from ._errors import OptionError
from ._events import Events
from ._options import File

UNSAVED = "a model in memory"

_FACTS = ("valid", "negatives", "retract", "filter")
_PAIRS = ("names", "types")
_DURATIONS = ("budget", "checkpoint_every")
_FILES = ("rules", "text", "config", "decisions", "report", "save", "output", "plot", "html", "coq")


def is_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def spell_path(path: File) -> str:
    """Expand ~ as pandas does, and keep a file named - from meaning standard input."""
    spelled = os.path.expanduser(path)  # noqa: PTH111 (a Path would turn "" into ".")
    return "./-" if spelled == "-" else spelled


class Command:
    """A command line in the making, and the temporary folder that lasts as long as it does."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        self._name = name
        self._options = {key: value for key, value in options.items() if value is not None}
        self._tables: dict[str, tuple[str, list[str], pd.Index[Any]]] = {}
        self.aliases: dict[str, str] = {}  # what messages call other temporary files

    def __enter__(self) -> Command:
        self._temporary = tempfile.TemporaryDirectory(prefix="lacuna-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        return self

    def __exit__(self, *_: object) -> None:
        self._temporary.cleanup()

    def facts(self, what: str, facts: Any) -> list[str]:
        """Return the files that hold these facts, after writing those that are in memory."""
        if is_file(facts):
            return [spell_path(facts)]
        if not isinstance(facts, pd.DataFrame):
            facts = list(facts)
            if facts and all(is_file(part) or isinstance(part, pd.DataFrame) for part in facts):
                return [path for part in facts for path in self.facts(what, part)]
        columns = self._options.get("columns", _tables.FACT)
        if self._options.get("header") is False or any(str(c).isdigit() for c in columns):
            raise OptionError(
                f"header=False and columns by number are for files, but {what} is not one; "
                "name the columns, or select them from the frame"
            )
        frame = _tables.as_frame(what, facts, columns)
        return [self.table(what, _tables.fact_lines(what, frame), frame)]

    def table(self, what: str, lines: list[str], frame: pd.DataFrame, suffix: str = ".tsv") -> str:
        """Write a frame's header and rows to a file, and return its path."""
        path = self.folder / f"{len(self._tables)}{suffix}"
        path.write_bytes("".join(lines).encode(errors="surrogatepass"))
        self._tables[str(path)] = (what, lines, frame.index)
        return str(path)

    def new_model(self) -> str:
        """Return a path for a model that is not to be kept."""
        path = str(self.folder / "model.lacuna")
        self.aliases[path] = UNSAVED
        return path

    def rows(self, *arguments: str, flags: Iterable[str] = ()) -> Any:
        """Run the command, and return its JSON."""
        return json.loads(self.run(*arguments, flags=[*flags, "--format=json"]))

    def run(self, *arguments: str, flags: Iterable[str] = ()) -> bytes:
        """Run the command, and return what it printed."""
        options = dict(self._options)
        events = Events(self._reword, progress=options.pop("progress", True))
        given = [flag for key, value in options.items() for flag in self._flags(key, value)]
        with tempfile.TemporaryFile(dir=self.folder) as printed:
            line = [self._name, *given, *flags, "--", *arguments]
            child = _binary.start(line, printed, subprocess.PIPE, self.folder)
            _follow(child, events, saves="output" in options or "save" in options)
            if child.returncode != 0:
                raise events.failure(child.returncode)
            printed.seek(0)
            return printed.read()

    def _flags(self, key: str, value: Any) -> list[str]:
        flag = key.replace("_", "-")
        if value is False:
            return [f"--no-{flag}"] if key in ("header", "valid") else []
        if value is True:
            return [f"--{flag}"]
        return [f"--{flag}={word}" for word in self._words(key, value)]

    def _words(self, key: str, value: Any) -> list[str]:
        if key in _FACTS:
            return self.facts(key, value)
        if key in _PAIRS and not is_file(value):
            frame = _tables.as_frame(key, value, _tables.PAIR)
            return [self.table(key, _tables.pair_lines(key, frame), frame)]
        if key == "columns":
            return [",".join(str(column).replace(",", r"\,") for column in value)]
        if key in _DURATIONS and not isinstance(value, str):
            return [f"{value.total_seconds() if isinstance(value, timedelta) else value:f}s"]
        if isinstance(value, Mapping):
            return [f"{name}={meaning}".replace(";", r"\;") for name, meaning in value.items()]
        if isinstance(value, pd.DataFrame):
            raise OptionError(f"{key} cannot be a frame")
        values = value if pd.api.types.is_list_like(value) else [value]
        return list(map(spell_path if key in _FILES + _PAIRS else _tables.text, values))

    def _reword(self, message: str) -> str:
        """Turn a temporary file and its line into the argument and its row."""
        for path, (what, lines, labels) in self._tables.items():
            if path in message:
                message = _tables.without_row_numbers(message)
            if place := re.search(re.escape(path) + r":(\d+)", message):
                message = message.replace(place[0], what + _row(int(place[1]), lines, labels))
            message = message.replace(path, what)
        for path, alias in self.aliases.items():
            message = message.replace(path, alias)
        return message


def _row(line: int, lines: list[str], labels: pd.Index[Any]) -> str:
    for place, text in zip(["", *(f", row {label}" for label in labels)], lines, strict=False):
        line -= len(re.findall(r"\r\n?|\n", text))  # a name may hold line breaks
        if line <= 0:
            return place
    return ""


def _follow(child: subprocess.Popen[bytes], events: Events, *, saves: bool) -> None:
    """Show a child's events until it ends. Whatever is raised here, the child is gone."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read() -> None:
        assert child.stderr
        with child.stderr:
            for line in child.stderr:
                lines.put(line)
        lines.put(b"")

    def show() -> None:
        while reader.is_alive() or not lines.empty():
            with suppress(queue.Empty):  # on Windows, only a wait that ends lets Ctrl-C in
                if not (line := lines.get(timeout=0.1)):
                    break
                events.take(line)
        child.wait()

    assert child.stdin
    reader = threading.Thread(target=read, daemon=True)
    try:
        reader.start()
        show()
    except KeyboardInterrupt:
        if saves:  # a checkpoint for resume=True, unless Ctrl-C comes again
            child.stdin.close()
            show()
        raise
    finally:
        child.kill()
        child.wait()
        child.stdin.close()
        events.end_bar()

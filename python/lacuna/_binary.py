"""Finding the binary, and starting it as a child that ends with this process."""

import functools
import importlib.metadata
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ._errors import LacunaError

_NAME = "lacuna.exe" if sys.platform == "win32" else "lacuna"


@functools.cache
def _installed() -> Path:
    places = [
        Path(str(file.locate()))
        for wheel in importlib.metadata.distributions(name="lacuna")
        for file in wheel.files or ()
        if file.name == _NAME
    ]
    places.append(Path(__file__).parent.parent / "bin" / _NAME)  # after pip install --target
    for place in places:
        if place.is_file():
            return place.resolve()
    raise LacunaError("the lacuna binary is missing; install the wheel again, or set LACUNA_BINARY")


def start(
    arguments: Sequence[str], stdout: IO[bytes] | int, stderr: int, folder: Path
) -> subprocess.Popen[bytes]:
    """Start the binary. It writes events to its stderr, and stops when its stdin is closed.

    Its own temporary files go in `folder`, as it cannot delete them if it is killed.
    """
    binary = os.environ.get("LACUNA_BINARY") or _installed()
    # The child is kept from the terminal's Ctrl-C, as what that means is decided here.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    try:
        return subprocess.Popen(
            [binary, *arguments],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            env={**os.environ, "LACUNA_SUPERVISED": "1", "TMPDIR": str(folder), "TMP": str(folder)},
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise LacunaError(f"cannot run {binary}: {error.strerror}") from error

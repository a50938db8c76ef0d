"""The child that keeps a model loaded, and answers the HTTP API's requests over pipes."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _binary
from ._errors import LacunaError, OptionError
from ._events import Events


class Session:
    """A private copy of a model's file, and a child that is started whenever there is none."""

    def __init__(self, source: str, name: str, threads: int | None) -> None:
        self.name, self.threads = name, threads
        self._owner = self._process = os.getpid()
        self._lock = threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._path = Path(tempfile.mkdtemp(prefix="lacuna-"), "model.lacuna")
        try:
            shutil.copyfile(source, self._path)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise LacunaError(f"{name}: {error.strerror or error}") from error
            raise

    @property
    def path(self) -> str:
        if self._closed:
            raise LacunaError("this model is closed; load it again")
        return str(self._path)

    def request(self, operation: str, body: Mapping[str, Any] | None = None) -> Any:
        """Send one request, such as "POST /api/predict", and return the JSON of its answer."""
        line = f"{operation} {'' if body is None else json.dumps(body)}\n".encode()
        events = Events(lambda message: message.replace(str(self._path), self.name))
        self._notice_fork()
        with self._lock:
            try:
                status, text = self._exchange(line, events)
            except BaseException:  # such as Ctrl-C, whose answer must not go to the next request
                self._stop()
                raise
        answer = json.loads(text)
        if status != 200:
            raise (OptionError if answer["kind"] == "usage" else LacunaError)(answer["message"])
        return answer

    def close(self) -> None:
        self._notice_fork()
        self._closed = True
        if child := self._child:
            child.kill()  # so that a request in another thread lets go of the lock
        with self._lock:
            self._stop()
        if self._owner == os.getpid():
            shutil.rmtree(self._path.parent, ignore_errors=True)

    def _exchange(self, line: bytes, events: Events) -> tuple[int, bytes]:
        if self._child is None or self._child.poll() is not None:
            self._stop()
            command = ["stdio", f"--threads={self.threads or 0}", self.path]
            self._child = _binary.start(
                command, subprocess.PIPE, subprocess.STDOUT, self._path.parent
            )
        child = self._child
        assert child.stdin
        assert child.stdout
        with suppress(OSError):  # if the child has ended, its last words say why
            child.stdin.write(line)
            child.stdin.flush()
        for answer in child.stdout:
            if answer[:3].isdigit() and answer.endswith(b"}\n"):
                return int(answer[:3]), answer[4:]
            events.take(answer)
        raise events.failure(child.wait())

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.kill()
            with suppress(OSError), child:  # closes the pipes, and waits
                pass
            child.wait()

    def _notice_fork(self) -> None:
        """Leave the child and the lock to the parent, in a process that was forked from it."""
        if self._process != os.getpid():
            self._process, self._lock, self._child = os.getpid(), threading.RLock(), None

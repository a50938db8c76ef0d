"""A trained model."""

import json
import re
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd

from . import _tables
from ._command import UNSAVED, Command, is_file, spell_path
from ._errors import LacunaError, OptionError
from ._events import log
from ._options import Evaluating, Facts, File, Name, Reading, Search, Table, Updating
from ._session import Session

# Past this a command's start is no loss, and its reader is faster than JSON.
_MOST_FACTS_IN_A_REQUEST = 10_000

# JSON does not tell 1.0 from 1.
_MEAN = re.compile("mrr|hits|rank|map|precision")


class Model:
    """A model that stays loaded, from `train` or `load`. It never changes.

    Threads may share it. It is freed by `close`, a `with` block, the garbage collector,
    or the end of Python.
    """

    def __init__(self, path: str, name: str, threads: int | None) -> None:
        self._session = Session(path, name, threads)
        self._close = weakref.finalize(self, self._session.close)
        try:
            self._session.request("GET /api/info")
        except BaseException:
            self.close()
            raise

    def predict(
        self,
        head: Name | None = None,
        relation: Name | Sequence[Name] | None = None,
        tail: Name | None = None,
        *,
        phrase: str | None = None,
        top: int = 10,
    ) -> pd.DataFrame:
        """Rank the tails of a head, or the heads of a tail: entity, score, probability, reason.

        Known facts are left out. A list of relations is a path, and "^name" is an inverse.
        """
        question: dict[str, Any] = {"head": head, "tail": tail, "phrase": phrase}
        question = {key: _tables.text(value) for key, value in question.items()}
        if isinstance(relation, list | tuple):
            question["path"] = [{"relation": _tables.text(step)} for step in relation]
        else:
            question["relation"] = _tables.text(relation)
        question["top"] = int(top)
        answer = self._session.request("POST /api/predict", question)
        for note in answer["notes"]:
            log.warning("%s", note)
        return _tables.to_frame(answer["rows"], ("entity", "score", "probability", "reason"))

    def score(self, facts: Table, **options: Unpack[Reading]) -> pd.DataFrame:
        """Judge each fact, in order: head, relation, tail, score, probability, note.

        A frame's index is kept. A fact with an unknown name gets NaN and a note.
        """
        fields = (*_tables.FACT, "score", "probability", "note")
        if is_file(facts):
            return _tables.to_frame(self._score_by_reader(facts, options), fields)
        frame = _tables.as_frame("facts", facts, options.get("columns"))
        plain = None if options else _plain_facts(frame)
        if plain is None:
            rows = self._score_by_reader(frame, options)
        else:
            rows = self._session.request("POST /api/score", {"facts": plain})["rows"]
        return _tables.to_frame(rows, fields).set_axis(frame.index)

    def explain(self, head: Name, relation: Name, tail: Name) -> pd.DataFrame:
        """List the evidence for and against a fact: kind, bearing, value, detail."""
        fact = dict(zip(_tables.FACT, map(_tables.text, (head, relation, tail)), strict=True))
        rows = self._session.request("POST /api/explain", fact)["rows"]
        return _tables.to_frame(rows, ("kind", "bearing", "value", "detail"))

    def complete(self, **options: Unpack[Search]) -> pd.DataFrame:
        """List the likeliest missing facts: head, relation, tail, probability, reason."""
        with self._command("complete", options) as command:
            return _tables.to_frame(command.rows(self._session.path), _tables.FINDING)

    def evaluate(self, test: Table, **options: Unpack[Evaluating]) -> pd.DataFrame:
        """Measure filtered ranks on both sides: one row of mrr, hits_at_1 and so on."""
        with self._command("eval", options) as command:
            rows = command.rows(self._session.path, *command.facts("test", test))
        figures = pd.DataFrame([rows] if isinstance(rows, dict) else rows)
        return figures.astype({name: float for name in figures if _MEAN.search(str(name))})

    def embeddings(
        self, of: Literal["entities", "relations", "inverses"] = "entities"
    ) -> pd.DataFrame:
        """Return a row of float32 for each name. "inverses" are the relations from tail to head."""
        if of not in ("entities", "relations", "inverses"):
            raise OptionError(
                f"there are no vectors of {of!r}; use entities, relations or inverses"
            )
        with self._command("export", {"threads": None}) as command:
            folder = command.folder / "vectors"
            command.run(self._session.path, flags=["--format=npy", f"--output={folder}"])
            names = folder / ("entities.json" if of == "entities" else "relations.json")
            index = json.loads(names.read_bytes())
            return pd.DataFrame(np.load(folder / f"{of}.npy"), index=index, copy=False)

    def info(self) -> dict[str, Any]:
        """Return the model's counts and settings."""
        with self._command("info", {"threads": None}) as command:
            return dict(command.rows(self._session.path))

    def update(self, facts: Facts | None = None, **options: Unpack[Updating]) -> Model:
        """Return a new model with facts, text or rules added, or facts retracted."""
        with self._command("update", options) as command:
            files = [] if facts is None else command.facts("facts", facts)
            output = command.new_model()
            command.run(self._session.path, *files, flags=[f"--output={output}"])
            return Model(output, UNSAVED, self._session.threads)

    def save(self, path: File) -> None:
        """Write the model to a file, which is replaced whole or not at all."""
        target = Path(spell_path(path)).resolve()
        try:
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".lacuna-") as folder:
                copy = Path(shutil.copyfile(self._session.path, Path(folder, "model")))
                if target.is_file():
                    if _start(target) not in (b"", _start(copy)):
                        raise OptionError(f"{path} is not a model, and would be lost")
                    shutil.copymode(target, copy)
                copy.replace(target)
        except OSError as error:
            raise LacunaError(f"{path}: {error.strerror}") from error

    def close(self) -> None:
        """End the model's process, and delete its temporary file."""
        self._close()

    def __enter__(self) -> Model:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a model cannot be pickled; use Model.save and lacuna.load")

    def __repr__(self) -> str:
        return f"<lacuna.Model: {self._session.name}>"

    def _command(self, name: str, options: Mapping[str, Any]) -> Command:
        command = Command(name, {"threads": self._session.threads, **options})
        command.aliases[self._session.path] = self._session.name
        return command

    def _score_by_reader(self, facts: Table, options: Reading) -> Any:
        with self._command("score", options) as command:
            return command.rows(self._session.path, *command.facts("facts", facts))


def _plain_facts(frame: pd.DataFrame) -> list[dict[str, str]] | None:
    """Return facts for a request, unless the reader must find their columns or their faults."""
    header = frame.columns.tolist()
    if len(frame) > _MOST_FACTS_IN_A_REQUEST or any(header.count(c) != 1 for c in _tables.FACT):
        return None
    columns = [list(map(_tables.text, frame[column].tolist())) for column in _tables.FACT]
    if not all(name.strip() for column in columns for name in column):
        return None
    return [dict(zip(_tables.FACT, fact, strict=True)) for fact in zip(*columns, strict=True)]


def _start(path: Path) -> bytes:
    """Read the bytes with which every model begins."""
    with path.open("rb") as file:
        return file.read(8)

"""From facts to a model, or straight to the missing facts."""

from typing import Unpack

import pandas as pd

from . import _tables
from ._command import UNSAVED, Command, spell_path
from ._errors import OptionError
from ._model import Model
from ._options import Completing, Facts, File, Training


def complete(facts: Facts, **options: Unpack[Completing]) -> pd.DataFrame:
    """Learn from facts, and list the likeliest missing: head, relation, tail, probability, reason.

    The facts are a frame, a list of triples, a path, or a list of frames and paths.
    The keywords are the options of `lacuna complete`, such as `top=100` and `budget="5m"`.
    """
    with Command("complete", options) as command:
        return _tables.to_frame(command.rows(*command.facts("facts", facts)), _tables.FINDING)


def train(facts: Facts, output: File | None = None, **options: Unpack[Training]) -> Model:
    """Learn a model from a frame, a list of triples, a path, or a list of frames and paths.

    With `output` it is also saved there, and Ctrl-C leaves a checkpoint for `resume=True`.
    The keywords are the options of `lacuna train`.
    """
    if output is None and options.get("resume"):
        raise OptionError("resume needs the output of the run that was interrupted")
    with Command("train", {**options, "output": output}) as command:
        files = command.facts("facts", facts)
        if output is not None:
            command.run(*files)
            return load(output, threads=options.get("threads"))
        path = command.new_model()
        command.run(*files, flags=[f"--output={path}"])
        return Model(path, UNSAVED, options.get("threads"))


def load(path: File, *, threads: int | None = None) -> Model:
    """Load a saved model. Later changes to its file do not affect it."""
    return Model(spell_path(path), spell_path(path), threads)

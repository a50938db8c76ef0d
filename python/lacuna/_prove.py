"""Whether a sentence follows from others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack, overload

import pandas as pd

from . import _tables
from ._command import Command, spell_path
from ._errors import OptionError
from ._options import File, Proving

_FIELDS = ("id", "answer", "axioms", "note")


class Axiom(TypedDict):
    """Something that a proof assumed. The relation is empty unless it is from a lexicon."""

    says: str
    formula: str
    relation: str
    probability: float
    source: str


@dataclass(frozen=True)
class Proof:
    """The answer to one problem, and the axioms that its proof borrowed."""

    answer: Literal["yes", "no", "unknown"]
    axioms: list[Axiom]
    note: str


@overload
def prove(
    premises: str | Sequence[str], hypothesis: str, /, **options: Unpack[Proving]
) -> Proof: ...
@overload
def prove(problems: pd.DataFrame | File, /, **options: Unpack[Proving]) -> pd.DataFrame: ...
def prove(
    given: pd.DataFrame | File | Sequence[str],
    hypothesis: str | None = None,
    /,
    **options: Unpack[Proving],
) -> Proof | pd.DataFrame:
    """Say whether a hypothesis follows from one premise or several.

    Given a file of problems, or a frame with `premise` and `hypothesis` columns, return a row of
    id, answer, axioms and note for each. A frame's index is kept.
    """
    if hypothesis is not None:
        sentences = [*(given if isinstance(given, list | tuple) else [given]), hypothesis]
        if not all(isinstance(sentence, str) for sentence in sentences):
            raise OptionError("the premises and the hypothesis must be strings")
        with Command("prove", options) as command:
            (row,) = command.rows(*sentences)
        return Proof(row["answer"], row["axioms"], row["note"])

    with Command("prove", options) as command:
        if isinstance(given, pd.DataFrame):
            path = command.table("problems", _tables.problem_lines(given), given, ".jsonl")
        elif isinstance(given, Sequence) and not isinstance(given, str):
            raise OptionError("give a hypothesis after the premises, or a frame of problems")
        else:
            path = spell_path(given)
        proofs = _tables.to_frame(command.rows(flags=[f"--problems={path}"]), _FIELDS)
    return proofs.set_axis(given.index) if isinstance(given, pd.DataFrame) else proofs

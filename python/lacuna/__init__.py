"""Lacuna finds the facts that a knowledge base lacks, each with a probability and a reason.

    missing = lacuna.complete(facts)  # a frame of head, relation and tail

The work is done by the `lacuna` binary, which comes with this package.
"""

from ._errors import LacunaError, OptionError
from ._learn import complete, load, train
from ._model import Model
from ._prove import Axiom, Proof, prove

__all__ = [
    "Axiom",
    "LacunaError",
    "Model",
    "OptionError",
    "Proof",
    "complete",
    "load",
    "prove",
    "train",
]

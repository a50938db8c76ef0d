"""The command's options as keywords: `rule_weight=2` is `--rule-weight 2`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal, TypedDict

import pandas as pd

type File = str | os.PathLike[str]
type Name = str | int
type Table = File | pd.DataFrame | Iterable[Sequence[Name]]
type Facts = Table | Sequence[File | pd.DataFrame]
type Pairs = Table | Mapping[Any, str] | pd.Series[Any]
type Duration = str | float | timedelta


class Reading(TypedDict, total=False):
    """How tables of facts are read. `header` is for files, as a frame always has one."""

    columns: Sequence[str | int] | None
    header: bool | None


class Running(TypedDict, total=False):
    """`progress=False` hides the bar."""

    threads: int | None
    progress: bool


class Knowledge(Reading, Running, total=False):
    """What a model is given beside its facts."""

    negatives: Table | None
    names: Pairs | None
    types: Pairs | None
    rules: File | None
    text: File | Sequence[File] | None


class Training(Knowledge, total=False):
    """The options of `lacuna train`. `valid=False` is `--no-valid`; durations may be seconds."""

    model: Literal["auto", "complex", "distmult", "rotate", "transe", "universal-schema"] | None
    preset: str | None
    config: File | None
    valid: Table | Literal[False] | None
    missing: float | None
    epochs: int | None
    dim: int | None
    seed: int | None
    resume: bool
    checkpoint_every: Duration | None
    budget: Duration | None
    report: File | None
    inject: Literal["joint", "pre", "post", "infer"] | None
    rule_weight: float | None
    groundings: float | None
    encoder: File | None
    encoder_dim: int | None
    encoder_layers: int | None
    encoder_rate: float | None
    text_weight: float | None
    nearby: float | None
    paths: int | None
    walks: float | None
    path_weight: float | None
    loss: Literal["softmax", "logistic", "margin"] | None
    samples: int | Literal["all"] | None
    norm: Literal[1, 2] | None
    margin: float | None
    n3: float | None
    l2: float | None
    relation_weight: float | None
    optimizer: Literal["adagrad", "row-adagrad", "adam"] | None
    rate: float | None
    batch: int | None


class Search(Running, total=False):
    """Which missing facts to list."""

    top: int
    relation: Name | Sequence[Name] | None
    exhaustive: bool
    budget: Duration | None


class Completing(Training, Search, total=False):
    """The options of `lacuna complete`."""

    save: File | None


class Updating(Knowledge, total=False):
    """The options of `lacuna update`."""

    retract: Table | None
    decisions: File | None


class Evaluating(Reading, Running, total=False):
    """The options of `lacuna eval`."""

    filter: Facts | None
    judged: bool
    plot: File | None
    paths: int | None
    embedding: bool
    per_relation: bool


class Proving(TypedDict, total=False):
    """The options of `lacuna prove`."""

    logic: bool
    knowledge: File | None
    meaning: Mapping[str, str] | None
    threshold: float | None
    steps: int | None
    parses: int | None
    templates: File | None
    axioms: File | None
    html: File | None
    coq: File | None
    verify: bool
    threads: int | None

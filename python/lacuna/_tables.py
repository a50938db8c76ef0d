"""Frames and lists as the text that the binary's readers take, and its rows as frames."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._errors import LacunaError

FACT = ["head", "relation", "tail"]
PAIR = ["id", "name"]
FINDING = [*FACT, "probability", "reason"]

# A column of these stays float64 when it is empty, or holds only nulls.
_NUMBERS = frozenset({"score", "probability", "value"})


def is_missing(value: object) -> bool:
    return not isinstance(value, str) and pd.isna(value) is True


def text(value: object) -> str:
    """Spell a value as a name. 7.0 is "7", as pandas turns integers into floats at will."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def as_frame(what: str, rows: Any, columns: Sequence[object] | None) -> pd.DataFrame:
    """Turn rows, or a mapping of ids to values, into a frame. A frame stays as it is."""
    if isinstance(rows, pd.DataFrame):
        return rows
    columns = columns or FACT
    rows = list(rows.items() if isinstance(rows, Mapping | pd.Series) else rows)
    for number, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) != len(columns):
            shape = ", ".join(map(str, columns))
            raise LacunaError(f"{what}, row {number}: {row!r:.80} is not a tuple of ({shape})")
    return pd.DataFrame(rows, columns=list(columns), dtype=object)


def fact_lines(what: str, frame: pd.DataFrame) -> list[str]:
    """Write a header and a row for each fact.

    Row numbers under an empty cell tell the reader that this is a header, whatever its words.
    """
    if len(frame) > 0 and len(frame.columns) < len(FACT):
        raise LacunaError(f"{what}: a fact has three columns, and there are {list(frame.columns)}")
    return _lines(frame, '""', range(len(frame)))


def without_row_numbers(message: str) -> str:
    """Take the column that `fact_lines` adds out of a message that lists the columns."""
    message = re.sub(r'(\d+) columns \("", ', lambda m: f"{int(m[1]) - 1} columns (", message)
    return message.replace('among "", ', "among ")


def pair_lines(what: str, frame: pd.DataFrame) -> list[str]:
    """Write a header and a row for each id and its value.

    The header starts with "# ", so that it is skipped if the reader does not know its words.
    """
    blank = frame.isna().all(axis="columns")
    if blank.any():  # the reader would skip it
        raise LacunaError(f"{what}, row {frame.index[blank][0]}: the values are missing")
    return _lines(frame, "# ", [""] * len(frame))


def problem_lines(frame: pd.DataFrame) -> list[str]:
    """Write an empty line in place of a header, and an object for each problem."""
    lines = ["\n"]
    for label, *values in frame.itertuples(name=None):
        problem = {}
        for column, value in zip(frame.columns, values, strict=True):
            several = isinstance(value, tuple | list | np.ndarray)
            if any(map(is_missing, value if several else [value])):
                raise LacunaError(
                    f"problems, row {label}: {column} is missing; "
                    "fill it in, or leave out the row or the column"
                )
            problem[text(column)] = list(map(text, value)) if several else text(value)
        lines.append(json.dumps(problem) + "\n")
    return lines


def _lines(frame: pd.DataFrame, corner: str, margin: Iterable[object]) -> list[str]:
    if len(frame) == 0:
        return []
    # Every cell is in quotes, which the reader asks of a row with both a tab and a line break.
    columns = [[corner, *(f'"{cell}"' for cell in margin)]]
    for name, column in frame.items():
        columns.append(['"' + text(v).replace('"', '""') + '"' for v in (name, *column.tolist())])
    return ["\t".join(row) + "\n" for row in zip(*columns, strict=True)]


def to_frame(rows: Sequence[Mapping[str, Any]], fields: Iterable[str]) -> pd.DataFrame:
    """Build a frame that has these columns even when there are no rows."""
    columns = {
        field: np.array([row[field] for row in rows], float)
        if field in _NUMBERS
        else np.fromiter((row[field] for row in rows), object, len(rows))  # a cell may be a list
        for field in fields
    }
    return pd.DataFrame(columns, copy=False)

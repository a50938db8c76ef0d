"""What the Python package adds to the time of the binary."""

import json
import sys
from collections.abc import Iterator

import lacuna_cli
from datasets import REPOSITORY, UMLS
from process import SCRATCH, run
from table import Row, duration

MOST_SECONDS_ADDED = 0.001
MOST_SHARE_ADDED = 0.1


def overhead() -> Iterator[Row]:
    """The time that the Python package adds to `predict` and `complete`.

    The graph is UMLS, as on a small one the binary's own work hides least. `predict` asks the
    default model for ten answers to each training fact's question, from Go and from Python, and
    compares the medians. For `complete`, Python's processor time is set against its child's.
    """
    model = SCRATCH / "python.lacuna"
    lacuna_cli.train_on(UMLS.train, model)
    in_go = lacuna_cli.prediction_seconds(model, UMLS.train)
    package = {"PYTHONPATH": str(REPOSITORY / "python"), "LACUNA_BINARY": str(lacuna_cli.PROGRAM)}
    command = [sys.executable, "python_calls.py", model, UMLS.train]
    in_python, python, binary = json.loads(
        run(command, env=lacuna_cli.ENVIRONMENT | package).stdout
    )

    yield Row(
        "`Model.predict` on UMLS, median",
        peer=f"Go: {in_go * 1000:.2f} ms",
        lacuna=f"Python: {in_python * 1000:.2f} ms",
        ratio=f"{(in_python - in_go) * 1000:+.2f} ms",
        target="under 1 ms more",
        met=in_python - in_go < MOST_SECONDS_ADDED,
    )
    yield Row(
        "`complete` on UMLS, CPU time",
        peer=f"the binary: {duration(binary)}",
        lacuna=f"Python: {duration(python)}",
        ratio=f"{python / binary:+.1%}",
        target=f"under {MOST_SHARE_ADDED:.0%} more",
        met=python < MOST_SHARE_ADDED * binary,
    )

"""Training under mpirun, beside one process."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import lacuna_cli
import scale
from datasets import FB15K237, Dataset
from lacuna_cli import PROGRAM, Training
from process import BENCH, SCRATCH, MeasurementError, flags, run
from table import Row

LEAST_SPEED, MOST_MRR_GAP, MOST_MEMORY = 0.8, 0.005, 0.4
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def ranks() -> Iterator[Row]:
    """Two ranks of one thread against one process of two, and the memory of four ranks."""
    large = scale.graph(scale.SMALL)
    yield from _speed("Sampled softmax", FB15K237, epochs=6)
    yield from _speed("Full softmax, 128 floats", FB15K237, epochs=1, samples="all", dim=64)
    yield from _speed("2 million facts", large, epochs=1)
    for dim in (64, 256):
        yield _memory(large, dim)


def _speed(work: str, data: Dataset, **options: object) -> Iterator[Row]:
    one, two = _train(1, data, threads=2, **options), _train(2, data, threads=1, **options)
    share = two.queries_per_second / one.queries_per_second
    traffic = re.search(r"(\d+ kB) a step", two.process.stderr)
    if not traffic:
        raise MeasurementError(f"lacuna train gave no traffic:\n{two.process.stderr[-2000:]}")
    yield Row(
        f"{work}: queries/s",
        peer=f"one process: {one.queries_per_second:,.0f}",
        lacuna=f"two ranks: {two.queries_per_second:,.0f}, with {traffic[1]} a step",
        ratio=f"{share:.0%}",
        target=f"{LEAST_SPEED:.0%}",
        met=share >= LEAST_SPEED,
    )
    if data == FB15K237:
        alone, shared = (lacuna_cli.evaluate(each.model, data)[1] for each in (one, two))
        yield Row(
            f"{work}: test MRR",
            peer=f"one process: {alone:.5f}",
            lacuna=f"two ranks: {shared:.5f}",
            target=f"within {MOST_MRR_GAP}",
            met=abs(alone - shared) <= MOST_MRR_GAP,
        )


def _memory(data: Dataset, dim: int) -> Row:
    watched: list[str | Path] = [sys.executable, BENCH / "private_memory.py"]
    one, four = (
        _peaks(_train(count, data, *watched, dim=dim, epochs=1, samples=16)) for count in (1, 4)
    )
    return Row(
        f"2 million facts, {2 * dim} floats: peak memory without mapped files",
        peer=f"one process: {one[0]:,.0f} MB",
        lacuna=f"four ranks: {min(four):,.0f} to {max(four):,.0f} MB",
        ratio=f"{max(four) / one[0]:.0%}",
        target=f"under {MOST_MEMORY:.0%}",
        met=max(four) < MOST_MEMORY * one[0],
    )


def _peaks(training: Training) -> list[float]:
    return [float(line) for line in training.process.stdout.split()]


def _train(count: int, data: Dataset, *wrapper: str | Path, **options: object) -> Training:
    model = SCRATCH / f"ranks-{count}.lacuna"
    words = flags({"model": "complex", "valid": data.valid, "output": model, **options})
    launcher = ["mpirun", "--oversubscribe", "-n", count] if count > 1 else []
    command = [*launcher, *wrapper, PROGRAM, "train", data.train, *words]
    return Training(model, run(command, env=AS_ROOT))

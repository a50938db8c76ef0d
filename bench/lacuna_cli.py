"""Building and running Lacuna: all that the benchmarks know of its commands and their output."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from datasets import REPOSITORY, Dataset, Fact
from machine import THREADS
from process import SCRATCH, Finished, MeasurementError, flags, run

PROGRAM = SCRATCH / "lacuna"

# GOMAXPROCS holds the garbage collector to the same number of cores as the work.
ENVIRONMENT = {"CGO_ENABLED": "0", "GOMAXPROCS": str(THREADS)}


@dataclass(frozen=True)
class Training:
    """A finished `lacuna train`. Its time and rates count training steps only."""

    model: Path
    process: Finished

    @property
    def seconds(self) -> float:
        return self._figure("s:")

    @property
    def queries_per_second(self) -> float:
        return self._figure(" queries/s")

    @property
    def facts_per_second(self) -> float:
        return self._figure(" facts/s")

    def _figure(self, unit: str) -> float:
        found = re.search(rf"^trained .* ([\d.]+){unit}", self.process.stderr, re.MULTILINE)
        if not found:
            raise MeasurementError(f"lacuna train gave no {unit!r}:\n{self.process.stderr[-2000:]}")
        return float(found[1])


def build() -> None:
    """Build the program from this checkout."""
    _go("build", "-o", PROGRAM, "./cmd/lacuna")


def peak_gflops() -> dict[str, float]:
    """Return the processor's peak for float32 products, and for bfloat16 if Lacuna uses them."""
    return go_benchmark("kernel", "Peak", unit="GFLOP/s")


def go_benchmark(package: str, benchmark: str, *, unit: str) -> dict[str, float]:
    """Return the best of three rates for each case of a benchmark in an internal package."""
    output = _go(
        "test", f"./internal/{package}", "-run=^$", f"-bench=^Benchmark{benchmark}$", "-count=3"
    ).stdout
    found = re.findall(rf"^Benchmark{benchmark}/(\w+)-\d+\s.*\s([\d.]+) {unit}", output, re.M)
    if not found:
        raise MeasurementError(f"Benchmark{benchmark} gave no {unit}:\n{output}")
    return {name: max(float(rate) for other, rate in found if other == name) for name, _ in found}


def encoding_rate(encoder: str, texts: Path) -> float:
    """Return the texts a second that a pretrained encoder takes, given a file with one a line."""
    return float(_go("run", "./bench/encode", encoder, texts).stdout)


def prediction_seconds(model: Path, facts: Path) -> float:
    """Return the median time that the Go API takes over the questions of these facts."""
    return float(_go("run", "./bench/predict", model, facts).stdout)


def generate(folder: Path, **options: object) -> None:
    """Write a graph with skewed degrees and planted rules."""
    _go("run", "./bench/generate", *flags(options), folder)


def train(name: str, data: Dataset, **options: object) -> Training:
    """Train a model from scratch and save it under `name` in the scratch folder."""
    model = SCRATCH / f"{name}.lacuna"
    model.unlink(missing_ok=True)
    return Training(model, _lacuna("train", data.train, "-o", model, valid=data.valid, **options))


def train_on(facts: Path, model: Path, **options: object) -> Finished:
    """Train the default model on one file, of which it holds out a part by itself."""
    return _lacuna("train", facts, "-o", model, **options)


def update(model: Path, facts: Path) -> Finished:
    """Add facts to a model, in place."""
    return _lacuna("update", model, facts)


def train_schema(facts: Path, **options: object) -> Finished:
    """Train universal schema on one thread, with nothing held out."""
    model = SCRATCH / "schema.lacuna"
    model.unlink(missing_ok=True)
    words = "train", facts, "-o", model, "--model=universal-schema", "--no-valid"
    return _lacuna(*words, threads=1, **options)


def mine(data: Dataset, rules: Path) -> Finished:
    """Mine rules from the training facts into a file."""
    return run(
        [PROGRAM, "rules", "mine", data.train, f"--threads={THREADS}"],
        env=ENVIRONMENT,
        output=rules,
    )


def evaluate(model: Path, data: Dataset, *switches: str) -> tuple[float, float]:
    """Return the seconds that `eval` takes on the test set, and the MRR."""
    finished = _lacuna("eval", model, data.test, *switches, format="json")
    return finished.seconds, json.loads(finished.stdout)["mrr"]


def mrr_of_some(model: Path, data: Dataset, some: Path) -> float:
    """Return the MRR of some test facts, under the same filter as all of them."""
    finished = _lacuna("eval", model, some, filter=data.test, format="json")
    return float(json.loads(finished.stdout)["mrr"])


def mrr(model: Path, data: Dataset) -> float:
    """Return the test MRR under the usual filter, whichever of the facts the model knows."""
    filters = f"--filter={data.train}", f"--filter={data.valid}"
    finished = _lacuna("eval", model, data.test, *filters, format="json")
    return float(json.loads(finished.stdout)["mrr"])


def predict(model: Path, head: str, relation: str, top: int) -> Finished:
    """Answer one query."""
    return _lacuna("predict", model, head=head, relation=relation, top=top)


def complete(source: Path, top: int, *, exhaustive: bool = False) -> tuple[float, set[Fact]]:
    """Return the seconds that `complete` takes on a model or a file of facts, and its facts."""
    search = ["--exhaustive"] if exhaustive else []
    return _listed(_lacuna("complete", source, *search, top=top, format="tsv"))


def probabilities(model: Path, top: int) -> list[tuple[Fact, float]]:
    """Return the rows of `complete`, in order."""
    rows = json.loads(_lacuna("complete", model, top=top, format="json").stdout)
    return [((row["head"], row["relation"], row["tail"]), row["probability"]) for row in rows]


def split(data: Dataset, share: float, *, seed: int) -> tuple[Path, Path]:
    """Divide all of a graph's facts, and return the files of those kept and those set aside."""
    folder = SCRATCH / "split"
    shares = "--valid-share=0", f"--test-share={share}", f"--seed={seed}"
    facts = data.train, data.valid, data.test
    run([PROGRAM, "split", *facts, "-o", folder, *shares], env=ENVIRONMENT)
    return folder / "train.tsv", folder / "test.tsv"


def audit(facts: Path, top: int) -> tuple[float, set[Fact]]:
    """Return the seconds that `audit` takes, and the facts that it lists."""
    return _listed(_lacuna("audit", facts, top=top, format="tsv"))


def _listed(finished: Finished) -> tuple[float, set[Fact]]:
    rows = (line.split("\t") for line in finished.stdout.splitlines()[1:])
    return finished.seconds, {(head, relation, tail) for head, relation, tail, *_ in rows}


def _lacuna(*words: object, threads: object = THREADS, **options: object) -> Finished:
    environment = {**ENVIRONMENT, "GOMAXPROCS": str(threads)}
    return run([PROGRAM, *words, *flags({**options, "threads": threads})], env=environment)


def _go(*words: object) -> Finished:
    return run(["go", *words], env=ENVIRONMENT, cwd=REPOSITORY)

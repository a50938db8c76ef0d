"""The default model: its accuracy beside its embedding's, and how true its probabilities are."""

import statistics
from collections.abc import Iterator

import lacuna_cli
from datasets import FB15K237, KINSHIPS, UMLS, WN18RR, Dataset, read_facts
from process import SCRATCH
from table import Row, duration

CODEX_S = Dataset("codex-s")
TARGETS = {
    UMLS: 0.96,
    KINSHIPS: 0.88,
    CODEX_S: 0.48,
    WN18RR: 0.55,
    Dataset("codex-m"): 0.36,
    Dataset("redocred", "text"): 0.76,
    FB15K237: 0.41,
}
OTHERS = ("nations", "countries-s1", "countries-s2", "countries-s3", "wn11", "fb13")
MOST_SECONDS = 600
MOST_MEGABYTES = 4000
MOST_ERROR = 0.07


def accuracy() -> Iterator[Row]:
    """Test MRR, time and memory of the default model, on the graphs that have a target."""
    for data, target in TARGETS.items():
        yield measure(data, target)
    yield answering(FB15K237)
    yield measure(FB15K237, 0.38, budget="60s")


def others() -> Iterator[Row]:
    """Whether the default model is as good as its embedding on the other graphs."""
    for name in OTHERS:
        yield measure(Dataset(name), 0)


def measure(data: Dataset, target: float, **options: object) -> Row:
    """Train with default settings. The embedding is the model that `--model complex` gives."""
    work = " ".join([data.name, *(f"`--{name} {value}`" for name, value in options.items())])
    if data.kind == "text":
        options["text"] = data.folder / "corpus.jsonl.gz"
    training = lacuna_cli.train(f"auto-{data.name}", data, **options)
    run = training.process
    _, mrr = lacuna_cli.evaluate(training.model, data)
    _, alone = lacuna_cli.evaluate(training.model, data, "--embedding")
    affordable = run.seconds <= MOST_SECONDS and run.peak_megabytes <= MOST_MEGABYTES
    return Row(
        work,
        peer=f"its embedding: MRR {alone:.4f}",
        lacuna=f"MRR {mrr:.4f} in {duration(run.seconds)} and {run.peak_megabytes:,.0f} MB",
        target=f"MRR {target}" if target else "no lower",
        met=mrr >= max(target, alone) and affordable,
    )


def answering(data: Dataset) -> Row:
    """Time `predict`, as a whole process, on the model that `measure` saved."""
    model = SCRATCH / f"auto-{data.name}.lacuna"
    queries = list(read_facts(data.test))[::500]
    seconds = [lacuna_cli.predict(model, head, name, top=10).seconds for head, name, _ in queries]
    middle = statistics.median(seconds)
    return Row(
        f"`predict` with reasons on {data.name}, {len(queries)} queries",
        lacuna=f"median {duration(middle)}, at most {duration(max(seconds))}",
        target="under 50 ms",
        met=middle < 0.05,
    )


def calibration() -> Iterator[Row]:
    """The mean probability of the top rows of `complete`, against the share that were hidden."""
    for data in (UMLS, CODEX_S, WN18RR):
        for share in (0.1, 0.3):
            yield from hide(data, share)


def hide(data: Dataset, share: float) -> Iterator[Row]:
    """Hide a share of all the graph's facts, and see what the saved model makes of the rest."""
    kept, hidden = lacuna_cli.split(data, share, seed=2)
    model = SCRATCH / "calibration.lacuna"
    lacuna_cli.train_on(kept, model, missing=share)
    rows, truths = lacuna_cli.probabilities(model, top=1000), set(read_facts(hidden))
    for top in (100, 1000):
        stated = statistics.mean(probability for _, probability in rows[:top])
        found = statistics.mean(fact in truths for fact, _ in rows[:top])
        yield Row(
            f"{data.name} with {share:.0%} hidden, top {top}",
            lacuna=f"stated {stated:.3f}, found {found:.3f}",
            target=f"within {MOST_ERROR}",
            met=abs(stated - found) <= MOST_ERROR,
        )

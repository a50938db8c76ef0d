"""Speed and memory on generated graphs of 2 and 20 million facts.

The graphs, PyTorch-BigGraph's figures and the default model take long to make, so they stay in the
scratch folder, and are made again only once they are deleted.
"""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import lacuna_cli
import machine
import peer_cli
from datasets import Dataset, read_facts
from process import SCRATCH
from table import Row, duration

SMALL, LARGE = 2_000_000, 20_000_000
FACTS_PER_ENTITY = 4
FLOATS = 128
MOST_GROWTH = 12
# Each one is ranked from both ends among all the entities.
MEASURED_FACTS = 1000

# The settings of both sides were chosen on validation facts.
LACUNA = {
    "model": "complex",
    "dim": FLOATS // 2,
    "samples": 64,
    "batch": 128,
    "rate": 0.25,
    "epochs": 3,
}
# From 24 settings on 400,000 facts, and three on 2 million. A far higher rate for relations matters
# most, and then negatives from the batch. Its only regulariser, max_norm, did harm.
BIGGRAPH = {
    "dimension": FLOATS,
    "workers": machine.THREADS,
    "num_epochs": 2,
    "init_scale": 1e-4,
    "lr": 0.03,
    "relation_lr": 5,
    "batch_size": 4000,
    "num_batch_negs": 100,
    "num_uniform_negs": 100,
}
DEFAULT_MODEL = {"budget": "15m"}


def scale() -> Iterator[Row]:
    """All of growth, biggraph, planted and queries."""
    for work in (growth, biggraph, planted, queries):
        yield from work()


def growth() -> Iterator[Row]:
    """Time for an epoch of ComplEx, and the peak memory of `train`, at 2 and 20 million facts."""
    small, large = (
        lacuna_cli.train("growth", graph(facts), **{**LACUNA, "epochs": 1})
        for facts in (SMALL, LARGE)
    )
    yield _growth_row("Time for an epoch", small.seconds, large.seconds, unit="s")
    megabytes = large.process.peak_megabytes
    yield _growth_row("Peak memory", small.process.peak_megabytes, megabytes, unit="MB")
    weights = LARGE // FACTS_PER_ENTITY * FLOATS * 4
    limit = (1.5 * weights + 48 * LARGE) / 1e6
    yield Row(
        f"Peak memory at 20 million facts, with {weights / 1e6:,.0f} MB of weights",
        lacuna=f"{megabytes:,.0f} MB",
        target=f"1.5 times the weights and 48 bytes a fact: {limit:,.0f} MB",
        met=megabytes <= limit,
    )


def biggraph() -> Iterator[Row]:
    """Time to PyTorch-BigGraph's test MRR with ComplEx, at 20 million facts.

    The peer stops after its first epoch within 2% of its best validation MRR. Both times are of
    training steps alone, without reading, validation and saving.
    """
    data = graph(LARGE)
    epochs = _biggraph_epochs(data)
    enough = 0.98 * max(epoch["valid"] for epoch in epochs)
    theirs = next(epoch for epoch in epochs if epoch["valid"] >= enough)
    ours = lacuna_cli.train("biggraph", data, **LACUNA)
    mrr = lacuna_cli.mrr_of_some(ours.model, data, _first_facts(data.test))
    ratio = theirs["seconds"] / ours.seconds
    yield Row(
        f"ComplEx, {FLOATS} floats, to the peer's test MRR at 20 million facts",
        peer=f"PyTorch-BigGraph: {duration(theirs['seconds'])}, MRR {theirs['test']:.4f}",
        lacuna=f"{duration(ours.seconds)}, MRR {mrr:.4f}",
        ratio=f"{ratio:.1f}x",
        target="3x, MRR no lower",
        met=ratio >= 3 and mrr >= theirs["test"],
    )


def planted() -> Iterator[Row]:
    """`rules mine` at 20 million facts, and the planted rules that it finds."""
    data, file = graph(LARGE), SCRATCH / "planted.rules"
    finished = lacuna_cli.mine(data, file)
    yield _limit_row(
        f"`rules mine` at 20 million facts, in {finished.peak_megabytes:,.0f} MB",
        finished.seconds,
        limit=60,
    )
    mined, stated = _weights(file), _weights(data.folder / "planted.rules")
    errors = [abs(mined[rule] - weight) for rule, weight in stated.items() if rule in mined]
    yield Row(
        "Planted rules among them",
        lacuna=f"{len(errors)} of {len(stated)}, weights within {max(errors, default=0):.2f}",
        target="all",
        met=len(errors) == len(stated),
    )


def queries() -> Iterator[Row]:
    """`complete` and `predict` as whole processes, on a default model of 20 million facts.

    The time of `predict` is the median over the heads and relations of the first 21 test facts.
    """
    data, model = graph(LARGE), SCRATCH / "queries.lacuna"
    if not model.exists():
        lacuna_cli.train(model.stem, data, **DEFAULT_MODEL)
    seconds, _ = lacuna_cli.complete(model, 1000)
    yield _limit_row("`complete --top 1000` at 20 million facts", seconds, limit=600)
    seconds = median(
        lacuna_cli.predict(model, head, relation, top=10).seconds
        for head, relation, _ in islice(read_facts(data.test), 21)
    )
    yield _limit_row("`predict` at 20 million facts", seconds, limit=0.2)


def graph(facts: int) -> Dataset:
    data = Dataset(f"generated-{facts}", root=SCRATCH, kind="")
    if not (data.folder / "planted.rules").exists():  # which is written last
        lacuna_cli.generate(data.folder, facts=facts, entities=facts // FACTS_PER_ENTITY)
    return data


def _biggraph_epochs(data: Dataset) -> list[dict[str, float]]:
    kept = SCRATCH / f"biggraph-{data.name}.jsonl"
    if not kept.exists():
        finished = peer_cli.call(
            "biggraph_complex",
            folder=data.folder,
            scratch=SCRATCH,
            settings=json.dumps(BIGGRAPH),
            measured=MEASURED_FACTS,
        )
        kept.write_text(finished.stdout)
    return [json.loads(line) for line in kept.read_text().splitlines()]


def _first_facts(path: Path) -> Path:
    first = SCRATCH / f"first-{path.name}"
    with path.open() as lines:
        first.write_text("".join(islice(lines, MEASURED_FACTS)))
    return first


def _weights(rules: Path) -> dict[str, float]:
    with rules.open() as lines:
        parts = (line.partition("#")[0].strip().partition(": ") for line in lines)
        return {rule: float(weight) for weight, _, rule in parts}


def _growth_row(work: str, small: float, large: float, *, unit: str) -> Row:
    return Row(
        f"{work}, from 2 to 20 million facts",
        lacuna=f"{small:,.1f} to {large:,.1f} {unit}",
        ratio=f"{large / small:.1f}x",
        target=f"at most {MOST_GROWTH}x",
        met=large / small <= MOST_GROWTH,
    )


def _limit_row(work: str, seconds: float, *, limit: float) -> Row:
    return Row(
        work, lacuna=duration(seconds), target=f"under {duration(limit)}", met=seconds < limit
    )

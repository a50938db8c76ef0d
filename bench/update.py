"""What `update` gives up against training again, and what it saves."""

import random
from collections.abc import Iterator
from pathlib import Path

import lacuna_cli
from datasets import UMLS, Dataset, Fact, read_facts
from process import SCRATCH
from table import Row, duration

MORE = 0.05
MOST_MRR_LOST = 0.01
LEAST_SPEEDUP = 10


def update() -> Iterator[Row]:
    """Test MRR and CPU time of `update` with 5% more facts, against training on them all."""
    for data in (UMLS, Dataset("codex-s")):
        yield _compare(data)


def _compare(data: Dataset) -> Row:
    facts = list(read_facts(data.train))
    random.Random(0).shuffle(facts)
    first = round(len(facts) / (1 + MORE))
    model = SCRATCH / "update.lacuna"

    retraining = lacuna_cli.train_on(data.train, model).cpu_seconds
    retrained = lacuna_cli.mrr(model, data)
    lacuna_cli.train_on(_write("update-old.tsv", facts[:first]), model)
    stale = lacuna_cli.mrr(model, data)
    updating = lacuna_cli.update(model, _write("update-new.tsv", facts[first:])).cpu_seconds
    updated = lacuna_cli.mrr(model, data)

    return Row(
        f"`update` with {MORE:.0%} more facts on {data.name}, CPU time",
        peer=f"`train`: MRR {retrained:.4f} in {duration(retraining)}",
        lacuna=f"MRR {updated:.4f}, from {stale:.4f}, in {duration(updating)}",
        ratio=f"{retraining / updating:.1f}x",
        target=f"{LEAST_SPEEDUP}x, MRR within {MOST_MRR_LOST}",
        met=retraining >= LEAST_SPEEDUP * updating and updated >= retrained - MOST_MRR_LOST,
    )


def _write(name: str, facts: list[Fact]) -> Path:
    path = SCRATCH / name
    path.write_text("".join("\t".join(fact) + "\n" for fact in facts), encoding="utf-8")
    return path

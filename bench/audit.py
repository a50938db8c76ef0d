"""How many facts that were made wrong on purpose `audit` finds."""

import random
from collections.abc import Iterator
from pathlib import Path

import lacuna_cli
from datasets import UMLS, Dataset, Fact, read_facts
from process import SCRATCH
from table import Row, duration

SHARE = 0.02
SEED = 2  # the method was developed on seed 1


def audit() -> Iterator[Row]:
    """Corrupted facts among the top rows of `audit`, on two graphs."""
    for data in (Dataset("codex-s"), UMLS):
        path = SCRATCH / f"{data.name}-corrupted.tsv"
        wrong = corrupt(data, path, SEED)
        seconds, listed = lacuna_cli.audit(path, top=len(wrong))
        found = len(listed & wrong)
        yield Row(
            f"`audit` on {data.name}, corrupted facts in as many top rows",
            lacuna=f"{found} of {len(wrong)} in {duration(seconds)}",
            target="half",
            met=2 * found >= len(wrong),
        )


def corrupt(data: Dataset, path: Path, seed: int) -> set[Fact]:
    """Write all a graph's facts with one end of some replaced, and return the replacements.

    The substitute is any entity that occurs in that place of that relation and makes a new fact.
    """
    facts = sorted({f for split in (data.train, data.valid, data.test) for f in read_facts(split)})
    heads: dict[str, set[str]] = {}
    tails: dict[str, set[str]] = {}
    for head, relation, tail in facts:
        heads.setdefault(relation, set()).add(head)
        tails.setdefault(relation, set()).add(tail)

    rng = random.Random(seed)
    true = set(facts)
    wrong: set[Fact] = set()
    while len(wrong) < round(SHARE * len(facts)):
        place = rng.randrange(len(facts))
        head, relation, tail = facts[place]
        if rng.random() < 0.5:
            fact = rng.choice(sorted(heads[relation])), relation, tail
        else:
            fact = head, relation, rng.choice(sorted(tails[relation]))
        if facts[place] in true and fact not in true and fact not in wrong:
            facts[place] = fact
            wrong.add(fact)
    path.write_text("".join("\t".join(fact) + "\n" for fact in facts), encoding="utf-8")
    return wrong

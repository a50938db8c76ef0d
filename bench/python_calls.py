"""Time calls of the Python package, in a process of their own. Prints JSON."""

import json
import resource
import sys
import time
from statistics import median

import lacuna
import pandas as pd


def predict(model_path: str, facts: pd.DataFrame) -> float:
    """Return the median seconds of a whole call, from names to a frame."""
    times = []
    with lacuna.load(model_path, threads=1) as model:
        for head, relation, _ in facts.itertuples(index=False):
            start = time.perf_counter()
            model.predict(head, relation)
            times.append(time.perf_counter() - start)
    return median(times)


def complete(facts: pd.DataFrame) -> tuple[float, float]:
    """Return the processor seconds of Python, and of the binary that it runs."""

    def children() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    python, binary = time.process_time(), children()
    lacuna.complete(facts)
    return time.process_time() - python, children() - binary


def main() -> None:
    model_path, facts_path = sys.argv[1:]
    facts = pd.read_csv(facts_path, sep="\t", header=None, dtype=str, keep_default_na=False)
    print(json.dumps([predict(model_path, facts), *complete(facts)]))


if __name__ == "__main__":
    main()

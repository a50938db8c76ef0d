"""Print how many facts a second PyTorch-BigGraph trains TransE on, with shared negatives.

Only the time that its workers spend on an epoch's batches counts: not the import of the facts,
the first epoch (in which the workers start) or the checkpoint after each epoch.
"""

import argparse
from pathlib import Path

from peers.biggraph_setup import NumberedFacts, train_epochs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, help="where to keep files while it runs")
    for name in ("dim", "negatives", "batch", "epochs", "workers"):
        parser.add_argument(f"--{name}", type=int, required=True)
    args = parser.parse_args()

    settings = {
        "dimension": args.dim,
        "comparator": "l2",
        # Negatives from the batch are its cheapest: they need no further rows read or updated.
        "num_batch_negs": args.negatives,
        "num_uniform_negs": 0,
        "batch_size": args.batch,
        "lr": 0.1,
        "num_epochs": 1 + args.epochs,
        "workers": args.workers,
    }
    facts = NumberedFacts.read(args.train)
    _, *seconds = (took for took, _ in train_epochs(facts, "translation", settings, args.scratch))
    print(len(facts.parts[0]) * len(seconds) / sum(seconds))


if __name__ == "__main__":
    main()

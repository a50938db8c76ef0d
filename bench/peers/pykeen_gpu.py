"""Print the seconds of one epoch of PyKEEN's full-softmax ComplEx on a GPU, from some steps.

Its rows are the distinct queries, each with all its answers. Products may use TF32.
"""

import argparse
from contextlib import suppress
from pathlib import Path

import torch
from pykeen.training import LCWATrainingLoop

from peers.pykeen_setup import complex_model, read_facts
from peers.pykeen_train import LOOP_SETTINGS, Stopwatch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    for name in ("dim", "batch", "steps", "workers"):
        parser.add_argument(f"--{name}", type=int, required=True)
    args = parser.parse_args()

    torch.set_float32_matmul_precision("high")
    facts = read_facts(args.train)
    # PyTorch has no fused Adagrad for a GPU.
    settings = {**LOOP_SETTINGS, "optimizer_kwargs": {"lr": 0.1, "foreach": True}}
    model = complex_model(facts, args.dim).to("cuda")
    loop = LCWATrainingLoop(model=model, triples_factory=facts, **settings)
    stopwatch = Stopwatch(args.steps)
    with suppress(Stopwatch.Done):
        loop.train(
            facts,
            batch_size=args.batch,
            callbacks=stopwatch,
            use_tqdm=False,
            num_workers=args.workers,
        )
    ends = facts.mapped_triples[:, :2], facts.mapped_triples[:, 1:]
    queries = sum(len(end.unique(dim=0)) for end in ends)
    print(queries / args.batch / stopwatch.steps_per_second())


if __name__ == "__main__":
    main()

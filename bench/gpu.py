"""Training on an NVIDIA GPU, beside PyTorch and PyKEEN on the same one."""

import json
import sys
from collections.abc import Iterator

import peer_cli
from datasets import FB15K237, read_facts
from lacuna_cli import PROGRAM, Training
from process import SCRATCH, flags, run
from table import Row, rate_row, time_row

DIM, BATCH = 1000, 1000
SHAPE = {"device": "cuda", "dim": DIM, "samples": "all", "batch": BATCH}
# Chosen on the validation facts.
SETTINGS = {"rate": 0.1, "n3": 0.05, "relation_weight": 4, "epochs": 100}
TARGET_MRR = 0.38


def gpu() -> Iterator[Row]:
    """Full-softmax ComplEx with 1,000 dimensions on a GPU: speed, and test MRR with the blend.

    Lacuna's times are those of its steps in the run whose MRR is given. The PyTorch loop has the
    same objective, and takes the faster of its two modes. PyKEEN has no relation term and no
    penalty to compute, and takes the faster of two numbers of workers.
    """
    model = SCRATCH / "gpu.lacuna"
    options = flags({**SHAPE, **SETTINGS, "valid": FB15K237.valid, "output": model})
    ours = Training(model, run([PROGRAM, "train", FB15K237.train, *options], env={}))
    facts = sum(1 for _ in read_facts(FB15K237.train))
    epoch = facts / ours.facts_per_second

    rows = max(_peer("torch_gpu", *mode, steps=1000) for mode in ([], ["--graph"]))
    yield time_row("An epoch", "PyTorch", 2 * facts / rows, epoch, target=2)
    work = "The same, for each row of the product"
    yield rate_row(work, "PyTorch", rows, ours.queries_per_second, unit="rows/s", target=2)
    theirs = min(_peer("pykeen_gpu", steps=100, workers=workers) for workers in (4, 12))
    yield time_row("An epoch", "PyKEEN", theirs, epoch, target=5)

    for device in ("cuda", "cpu"):
        alone, blended = _mrr(ours, device, "--embedding"), _mrr(ours, device)
        yield Row(
            f"Test MRR, ranked with --device {device}",
            lacuna=f"{alone:.4f}, and {blended:.4f} with the blend",
            target=f"{TARGET_MRR} alone",
            met=alone >= TARGET_MRR,
        )
    yield Row("The whole of `train`, with the blend", lacuna=f"{ours.process.seconds:.0f} s")


def _peer(program: str, *words: str, **options: object) -> float:
    options = {"train": FB15K237.train, "dim": DIM, "batch": BATCH, **options}
    command = [sys.executable, "-m", f"peers.{program}", *words, *flags(options)]
    return float(run(command, env={"PYSTOW_HOME": peer_cli.ENVIRONMENT["PYSTOW_HOME"]}).stdout)


def _mrr(training: Training, device: str, *switches: str) -> float:
    options = flags({"device": device, "format": "json"})
    finished = run([PROGRAM, "eval", training.model, FB15K237.test, *switches, *options], env={})
    return float(json.loads(finished.stdout)["mrr"])

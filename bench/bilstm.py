"""The speed of the BiLSTM that encodes phrases."""

from collections.abc import Iterator

import lacuna_cli
import machine
import peer_cli
from table import Row, rate_row

# The shapes of BenchmarkBiLSTM in internal/nn: inputs and hidden numbers, and tokens.
SHAPES = {"even": (200, 10, 10), "ragged": (64, 1, 24)}
BATCH = 256


def bilstm() -> Iterator[Row]:
    """A BiLSTM's forward and backward passes against PyTorch's nn.LSTM in float32.

    Both sides compute the gradients by the inputs and by the weights of one layer, and take no
    step. Each is given the best of three runs, and PyTorch the best of its ways to batch.
    """
    ours = lacuna_cli.go_benchmark("nn", "BiLSTM", unit="sequences/s")
    for name, (size, shortest, longest) in SHAPES.items():
        theirs = peer_cli.figure(
            "torch_bilstm", size=size, shortest=shortest, longest=longest, batch=BATCH
        )
        tokens = longest if shortest == longest else f"{shortest} to {longest}"
        work = f"BiLSTM forward and backward, {size} in and hidden, {tokens} tokens, batch {BATCH}"
        target = 1.5 if machine.has_bfloat16() else 1
        yield rate_row(work, "PyTorch", theirs, ours[name], unit="sequences/s", target=target)

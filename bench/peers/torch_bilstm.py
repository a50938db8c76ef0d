"""Print the sequences a second of nn.LSTM's forward and backward passes, batched the fastest way.

A ragged batch is tried packed, padded, and padded in buckets of like length. Padding spoils the
reverse direction, but only padded batches reach oneDNN's fused LSTM, so they are allowed. Batches
are laid out before the clock starts. Each way is timed with and without oneDNN.
"""

import argparse
import time
from collections.abc import Callable

import torch
from torch.nn.utils.rnn import pack_sequence, pad_sequence

RUNS = 3
RUN_SECONDS = 0.5

Step = Callable[[], None]


def packed_step(lstm: torch.nn.LSTM, sequences: list[torch.Tensor]) -> Step:
    batch = pack_sequence(sequences)
    wanted = [batch.data.requires_grad_(), *lstm.parameters()]
    by_output = torch.randn(len(batch.data), 2 * lstm.hidden_size)

    def step() -> None:
        torch.autograd.grad(lstm(batch)[0].data, wanted, by_output)

    return step


def padded_step(lstm: torch.nn.LSTM, sequences: list[torch.Tensor], *, buckets: int) -> Step:
    size = -(-len(sequences) // buckets)
    batches = [
        pad_sequence(sequences[first : first + size]).requires_grad_()
        for first in range(0, len(sequences), size)
    ]
    wanted = [*batches, *lstm.parameters()]
    by_outputs = [torch.randn(*batch.shape[:2], 2 * lstm.hidden_size) for batch in batches]

    def step() -> None:
        torch.autograd.grad([lstm(batch)[0] for batch in batches], wanted, by_outputs)

    return step


def steps_per_second(step: Step) -> float:
    step()
    start, steps = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < RUN_SECONDS:
        step()
        steps += 1
    return steps / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, required=True, help="inputs, and hidden numbers")
    parser.add_argument("--shortest", type=int, required=True)
    parser.add_argument("--longest", type=int, required=True)
    parser.add_argument("--batch", type=int, required=True)
    args = parser.parse_args()

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    lstm = torch.nn.LSTM(args.size, args.size, bidirectional=True)
    lengths = [args.shortest + i % (args.longest - args.shortest + 1) for i in range(args.batch)]
    sequences = [torch.randn(length, args.size) for length in sorted(lengths, reverse=True)]
    steps = [packed_step(lstm, sequences)]
    steps += [padded_step(lstm, sequences, buckets=buckets) for buckets in (1, 2, 4, 8)]
    rates: list[float] = []
    for onednn in (True, False):
        torch.backends.mkldnn.enabled = onednn
        rates += [steps_per_second(step) for step in steps * RUNS]
    print(args.batch * max(rates))


if __name__ == "__main__":
    main()

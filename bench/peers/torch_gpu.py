"""Print how many rows a second a tuned PyTorch loop trains full-softmax ComplEx on, on a GPU.

A row is one end of a fact. Products are in bfloat16 on padded tables, gradients are by hand, and
all between the products is fused by torch.compile. With --graph, a step is one CUDA graph.
"""

import argparse
import sys
import time
from pathlib import Path

import torch
from torch import Tensor

from datasets import read_facts

RATE, N3, RELATION_WEIGHT = 0.1, 0.05, 4.0
WARM_UP_STEPS = 20


def times(a: Tensor, b: Tensor) -> Tensor:
    (ar, ai), (br, bi) = a.chunk(2, 1), b.chunk(2, 1)
    return torch.cat([ar * br - ai * bi, ar * bi + ai * br], 1)


def conjugate(a: Tensor) -> Tensor:
    real, imaginary = a.chunk(2, 1)
    return torch.cat([real, -imaginary], 1)


def penalty(a: Tensor) -> Tensor:
    real, imaginary = a.chunk(2, 1)
    return 3 * N3 * a * (real * real + imaginary * imaginary).sqrt().repeat(1, 2)


class Table:
    """Weights, their copy in bfloat16 and Adagrad's sums, padded for the tensor cores."""

    def __init__(self, rows: int, floats: int) -> None:
        self.weights = torch.randn(-(-rows // 64) * 64, floats, device="cuda") * 1e-3
        self.rounded, self.squares = self.weights.bfloat16(), torch.zeros_like(self.weights)
        self.columns = torch.arange(len(self.weights), device="cuda")
        self.padding = self.columns >= rows

    def learn(self, query: Tensor, answer: Tensor, weight: float) -> tuple[Tensor, Tensor]:
        """Return the softmax's gradients by the queries and by the table."""
        query = query.bfloat16()
        scores = (query @ self.rounded.T).float().masked_fill(self.padding, -torch.inf)
        pulls = scores.softmax(1) - (self.columns == answer[:, None]).float()
        pulls = (weight * pulls).bfloat16()
        return (pulls @ self.rounded).float(), pulls.T @ query

    def update(self, gradient: Tensor) -> None:
        gradient = gradient.float()
        self.squares.add_(gradient * gradient)
        self.weights.sub_(RATE * gradient * (self.squares + 1e-20).rsqrt())
        self.rounded.copy_(self.weights)


def gradients(batch: Tensor, entities: Table, links: Table) -> tuple[Tensor, ...]:
    """Return those by each whole table, by the entities of the batch, and by its links."""
    h, r, t = batch.unbind(1)
    head, link, tail = entities.weights[h], links.weights[r], entities.weights[t]
    by_query, by_entities = entities.learn(times(head, link), t, 1)
    by_pair, by_links = links.learn(times(conjugate(head), tail), r, RELATION_WEIGHT)
    by_head = times(by_query, conjugate(link)) + times(conjugate(by_pair), tail) + penalty(head)
    by_ends = torch.cat([by_head, times(by_pair, head) + penalty(tail)]).bfloat16()
    return by_entities, by_links.float(), by_ends, times(by_query, conjugate(head)) + penalty(link)


def read_rows(path: Path) -> tuple[Tensor, int, int]:
    entities: dict[str, int] = {}
    links: dict[tuple[str, bool], int] = {}
    rows = [
        (
            entities.setdefault(start, len(entities)),
            links.setdefault((relation, back), len(links)),
            entities.setdefault(end, len(entities)),
        )
        for head, relation, tail in read_facts(path)
        for start, end, back in ((head, tail, False), (tail, head, True))
    ]
    return torch.tensor(rows, device="cuda"), len(entities), len(links)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    for name in ("dim", "batch", "steps"):
        parser.add_argument(f"--{name}", type=int, required=True)
    parser.add_argument("--graph", action="store_true")
    args = parser.parse_args()

    rows, entity_count, link_count = read_rows(args.train)
    entities, links = Table(entity_count, 2 * args.dim), Table(link_count, 2 * args.dim)
    batch = rows[: args.batch].clone()
    fused_gradients, update = torch.compile(gradients), torch.compile(Table.update, dynamic=False)

    def step() -> None:
        by_entities, by_links, by_ends, by_link = fused_gradients(batch, entities, links)
        update(entities, by_entities.index_add_(0, batch[:, ::2].T.flatten(), by_ends))
        update(links, by_links.index_add_(0, batch[:, 1], by_link))

    for _ in range(WARM_UP_STEPS):
        step()
    graph = torch.cuda.CUDAGraph()
    if args.graph:
        with torch.cuda.graph(graph):
            step()
    batches = rows[torch.randint(len(rows), (args.steps, args.batch), device="cuda")]
    torch.cuda.synchronize()
    start = time.perf_counter()
    for next_batch in batches:
        batch.copy_(next_batch)
        graph.replay() if args.graph else step()
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start

    h, r, t = batch.unbind(1)
    scores = times(entities.weights[h], links.weights[r]) @ entities.weights.T
    print(f"loss {torch.nn.functional.cross_entropy(scores, t):.2f}", file=sys.stderr)
    print(args.steps * args.batch / seconds)


if __name__ == "__main__":
    main()

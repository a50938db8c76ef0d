"""Train ComplEx with PyTorch-BigGraph, and print a line of JSON after each epoch.

It gives the seconds that the workers have spent on batches so far, and the MRR of the first facts
of each measured file. As in `lacuna eval`, both ends of a fact are ranked among all entities, other
answers in any of the three files are no rivals, and ties share the mean of their ranks.
"""

import argparse
import json
from pathlib import Path

import torch
from torchbiggraph.model import MultiRelationEmbedder
from torchbiggraph.types import Side

from peers.biggraph_setup import NumberedFacts, train_epochs

PARTS = ("train", "valid", "test")
# Candidates that are scored at once, so that their scores stay in the cache.
BLOCK = 256


class Ranking:
    """The queries of some facts, first for their tails and then for their heads."""

    def __init__(self, asked: torch.Tensor, facts: NumberedFacts) -> None:
        self.asked = asked
        rows, answers = [], []
        known = torch.cat(facts.parts)
        for first, (given, wanted) in ((0, (0, 2)), (len(asked), (2, 0))):
            keys = known[:, given] * facts.relations + known[:, 1]
            own_keys = asked[:, given] * facts.relations + asked[:, 1]
            near = torch.isin(known[:, given], asked[:, given])
            keys, order = keys[near].sort()
            ends = known[near, wanted][order]
            starts, stops = (torch.searchsorted(keys, own_keys + step) for step in (0, 1))
            answers += [ends[start:stop] for start, stop in zip(starts, stops, strict=True)]
            rows.append(first + torch.repeat_interleave(stops - starts))
        self.known_answers, order = torch.cat(answers).sort()
        self.known_rows = torch.cat(rows)[order]

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def mrr(self, model: MultiRelationEmbedder) -> float:
        table = model.get_embeddings("all", Side.LHS)
        if model.max_norm is not None:  # which the trainer applies as it reads a row
            table.renorm_(2, 0, model.max_norm)
        heads, relations, tails = self.asked.T
        for_tails = model.lhs_operators[0](table[heads], relations)
        queries = torch.cat([for_tails, model.rhs_operators[0](table[tails], relations)])
        own = (queries * table[torch.cat([tails, heads])]).sum(1)
        # A rival counts 1 if it is ahead, 0 if it ties and -1 if it is behind.
        balance = torch.zeros(len(queries), dtype=torch.float64)
        cuts = torch.searchsorted(self.known_answers, torch.arange(0, len(table) + BLOCK, BLOCK))
        for i, block in enumerate(table.split(BLOCK)):
            signs = (block @ queries.T).sub_(own).sign_()
            known = slice(cuts[i], cuts[i + 1])
            signs[self.known_answers[known] - i * BLOCK, self.known_rows[known]] = -1
            balance += signs.sum(0)
        return float((1 / (1 + (balance + len(table)) / 2)).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="with train, valid and test.tsv")
    parser.add_argument("--scratch", type=Path, help="where to keep files while it runs")
    parser.add_argument("--settings", type=json.loads, required=True, help="its own, as JSON")
    parser.add_argument("--measured", type=int, required=True, help="facts of a file to rank")
    args = parser.parse_args()

    facts = NumberedFacts.read(*(args.folder / f"{part}.tsv" for part in PARTS))
    rankings = {PARTS[i]: Ranking(facts.parts[i][: args.measured], facts) for i in (1, 2)}
    settings, seconds = {"comparator": "dot", **args.settings}, 0.0
    for took, model in train_epochs(facts, "complex_diagonal", settings, args.scratch):
        seconds += took
        torch.set_num_threads(settings["workers"])  # which are idle now
        mrrs = {part: ranking.mrr(model) for part, ranking in rankings.items()}
        print(json.dumps({"seconds": seconds, **mrrs}), flush=True)


if __name__ == "__main__":
    main()

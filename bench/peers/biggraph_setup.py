"""Running PyTorch-BigGraph's own trainer on a file of facts, an epoch at a time."""

import logging
import re
import tempfile
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType
from typing import Self, get_args

import torch
from torchbiggraph import schema
from torchbiggraph.checkpoint_manager import CheckpointManager
from torchbiggraph.config import ConfigSchema, parse_config
from torchbiggraph.edgelist import EdgeList
from torchbiggraph.entitylist import EntityList
from torchbiggraph.graph_storages import EDGE_STORAGES, ENTITY_STORAGES, RELATION_TYPE_STORAGES
from torchbiggraph.model import MultiRelationEmbedder, make_model
from torchbiggraph.train import train_and_report_stats

from datasets import read_facts


@dataclass(frozen=True)
class NumberedFacts:
    """Some files of facts, each as rows of head, relation and tail. The first is to train on."""

    parts: list[torch.Tensor]
    entities: int
    relations: int

    @classmethod
    def read(cls, *paths: Path) -> Self:
        entities: dict[str, int] = {}
        relations: dict[str, int] = {}
        parts = []
        for path in paths:
            ids = array("q")
            for head, relation, tail in read_facts(path):
                ids.append(entities.setdefault(head, len(entities)))
                ids.append(relations.setdefault(relation, len(relations)))
                ids.append(entities.setdefault(tail, len(entities)))
            parts.append(torch.frombuffer(ids, dtype=torch.int64).view(-1, 3))
        return cls(parts, len(entities), len(relations))


class EpochLog(logging.Handler):
    """Keeps the trainer's own timing of the last epoch, which it reports only in its log."""

    seconds: float

    def emit(self, record: logging.LogRecord) -> None:
        if found := re.search(r"Processed \d+ edges in ([\d.]+) s", record.getMessage()):
            self.seconds = float(found[1])


def train_epochs(
    facts: NumberedFacts, operator: str, settings: Mapping[str, object], scratch: Path | None
) -> Iterator[tuple[float, MultiRelationEmbedder]]:
    """After each epoch, yield the seconds that the workers spent on its batches, and the model."""
    schema.unpack_optional = _unpack_optional
    CheckpointManager.write = lambda *_: None  # gigabytes an epoch, which nothing here reads
    log = EpochLog()
    logger = logging.getLogger("torchbiggraph")
    logger.setLevel(logging.INFO)
    logger.addHandler(log)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        config = _configure(Path(folder), operator, settings)
        _store(facts, config)
        model = make_model(config)
        for _ in train_and_report_stats(config, model):
            yield log.seconds, model


def _unpack_optional(annotation: object) -> object:
    """Return X for Optional[X], in place of PyTorch-BigGraph's function of this name.

    The original compares types by identity, which fails once importing PyTorch has pushed them
    out of the cache in `typing`. Only reading and writing the settings depends on it.
    """
    members = get_args(annotation)
    if members[1:] != (NoneType,):
        raise TypeError("not an optional type")
    return members[0]


def _configure(folder: Path, operator: str, settings: Mapping[str, object]) -> ConfigSchema:
    return parse_config(
        {
            "entity_path": str(folder / "entities"),
            "edge_paths": [str(folder / "edges")],
            "checkpoint_path": str(folder / "model"),
            "entities": {"all": {"num_partitions": 1}},
            # Without dynamic relations, a batch can hold only one relation's facts.
            "dynamic_relations": True,
            "relations": [{"name": "all", "lhs": "all", "rhs": "all", "operator": operator}],
            "global_emb": False,
            "loss_fn": "softmax",
            "hogwild_delay": 0,
            "eval_fraction": 0,
            **settings,
        }
    )


def _store(facts: NumberedFacts, config: ConfigSchema) -> None:
    """Store the facts all at once: the importer, going one by one, outlasts the training."""
    heads, links, tails = facts.parts[0].T.contiguous()
    entity_storage = ENTITY_STORAGES.make_instance(config.entity_path)
    entity_storage.prepare()
    entity_storage.save_count("all", 0, facts.entities)
    RELATION_TYPE_STORAGES.make_instance(config.entity_path).save_count(facts.relations)
    edge_storage = EDGE_STORAGES.make_instance(config.edge_paths[0])
    edge_storage.prepare()
    edges = EdgeList(EntityList.from_tensor(heads), EntityList.from_tensor(tails), links)
    with edge_storage.save_edges_by_appending(0, 0) as appender:
        appender.append_edges(edges)

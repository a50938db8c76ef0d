"""Where the public data sets are, and how to read them."""

import gzip
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LACUNA_DATA") or REPOSITORY.parent / "shared" / "data").absolute()


@dataclass(frozen=True)
class Dataset:
    """A knowledge graph, split three ways."""

    name: str
    kind: str = "kg"
    root: Path = DATA

    @property
    def folder(self) -> Path:
        return self.root / self.kind / self.name

    @property
    def train(self) -> Path:
        return self._split("train")

    @property
    def valid(self) -> Path:
        return self._split("valid")

    @property
    def test(self) -> Path:
        return self._split("test")

    def _split(self, split: str) -> Path:
        for path in (self.folder / f"{split}.tsv", self.folder / f"{split}.tsv.gz"):
            if path.exists():
                return path
        raise FileNotFoundError(
            f"no {split}.tsv or {split}.tsv.gz in {self.folder}: "
            f"set LACUNA_DATA to the folder that holds {self.kind}/{self.name}"
        )


FB15K237 = Dataset("fb15k-237")
WN18RR = Dataset("wn18rr")
UMLS = Dataset("umls")
KINSHIPS = Dataset("kinships")
COUNTRIES_S3 = Dataset("countries-s3")
NYT_FREEBASE = DATA / "rules" / "nyt-freebase" / "naacl2013.txt.gz"

Fact = tuple[str, str, str]


def read_facts(path: Path) -> Iterator[Fact]:
    """Yield the head, relation and tail of each line of a plain or gzipped file."""
    open_file = gzip.open if path.suffix == ".gz" else open
    with open_file(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            head, relation, tail = line.rstrip("\n").split("\t")
            yield head, relation, tail


def count_entities(path: Path) -> int:
    """Return how many different heads and tails a file has."""
    return len({entity for head, _, tail in read_facts(path) for entity in (head, tail)})

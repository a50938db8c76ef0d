"""The speed of a pretrained encoder, on the text of Re-DocRED."""

import gzip
import json
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import combinations
from typing import Any

import lacuna_cli
import peer_cli
from datasets import DATA
from process import SCRATCH
from table import Row, rate_row

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CORPUS = DATA / "text" / "redocred" / "corpus.jsonl.gz"
SENTENCE_END = "@@END@@"
LONGEST_PHRASE = 24  # words, which come to about 30 tokens


def pretrained() -> Iterator[Row]:
    """all-MiniLM-L6-v2 against sentence-transformers.

    Both sides tokenise and encode the same distinct texts, given all at once.
    """
    peer = f"sentence-transformers {version('sentence-transformers')}"
    for kind, extract, count in ("phrases", _phrases, 2000), ("sentences", _sentences, 1000):
        texts = SCRATCH / f"{kind}.txt"
        lines = _first_distinct((text for d in _documents() for text in extract(d)), count)
        texts.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        theirs = peer_cli.figure("sentence_encode", encoder=ENCODER, texts=texts)
        ours = lacuna_cli.encoding_rate(ENCODER, texts)
        work = f"all-MiniLM-L6-v2 on Re-DocRED's {kind}"
        yield rate_row(work, peer, theirs, ours, unit=f"{kind}/s", target=1)


def _documents() -> Iterator[Any]:
    with gzip.open(CORPUS, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _sentences(document: Any) -> Iterator[list[str]]:
    for sentence in " ".join(document["tokens"][1:]).split(SENTENCE_END):
        yield sentence.split()


def _phrases(document: Any) -> Iterator[list[str]]:
    """Yield the words between two mentions in a sentence."""
    spans = sorted(mention["span"] for mention in document["annotations"])
    for (_, start), (end, _) in combinations(spans, 2):
        words = document["tokens"][start:end]
        if len(words) <= LONGEST_PHRASE and SENTENCE_END not in words:
            yield words


def _first_distinct(texts: Iterable[list[str]], count: int) -> list[str]:
    found: dict[str, None] = {}
    for words in filter(None, texts):
        found[" ".join(words)] = None
        if len(found) == count:
            break
    return list(found)

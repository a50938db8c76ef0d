"""How fast files of facts are read."""

import gzip
import shutil
from collections.abc import Iterator

import lacuna_cli
import peer_cli
from datasets import DATA
from process import SCRATCH
from table import Row, rate_row

LEAST_TSV_RATE = 2_000_000
TIMES_RDFLIB = 10


def formats() -> Iterator[Row]:
    """Facts read a second from each format, and N-Triples beside rdflib.

    The graph is DBpedia's music, uncompressed. Neither side's start-up is timed. Lacuna also
    numbers the names and keeps the facts, which rdflib does not.
    """
    rates = lacuna_cli.go_benchmark("facts", "Formats", unit="facts/s")
    yield Row(
        "Reading TSV",
        lacuna=f"{rates['tsv']:,.0f} facts/s",
        target=f"{LEAST_TSV_RATE:,}",
        met=rates["tsv"] >= LEAST_TSV_RATE,
    )
    yield rate_row(
        "Reading N-Triples", "rdflib", _rdflib(), rates["nt"], unit="facts/s", target=TIMES_RDFLIB
    )
    for name, case in (("JSON lines", "jsonl"), ("Parquet", "parquet")):
        yield Row(f"Reading {name}", lacuna=f"{rates[case]:,.0f} facts/s")


def _rdflib() -> float:
    path = SCRATCH / "music.nt"
    with gzip.open(DATA / "rdf/dbpedia-music/music.nt.gz") as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return peer_cli.figure("rdflib_parse", str(path))

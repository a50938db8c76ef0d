"""Other tools read what Lacuna writes, and Lacuna reads what they write."""

import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
import rdflib
from safetensors import safe_open

BINARY = os.environ.get("LACUNA_BINARY", "lacuna")
FIELDS = ["head", "relation", "tail"]
NAMES = ["New York", "New_York", "Zürich", '12" single', "50%", "a\tb", "<b>", "http://x.org/é#1"]
FACTS = [
    (head, relation, NAMES[(i + step) % len(NAMES)])
    for i, head in enumerate(NAMES)
    for step, relation in ((1, "next to"), (3, "http://x.org/far"))
]


def lacuna(*arguments: object, stdin: bytes = b"") -> bytes:
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def facts_of(data: bytes, *options: str) -> list[tuple[str, ...]]:
    rows = json.loads(lacuna("facts", "-", "--format=json", *options, stdin=data))
    return [tuple(row.values()) for row in rows]


def parquet(facts: list[tuple[str, str, str]]) -> bytes:
    return pd.DataFrame(facts, columns=FIELDS).to_parquet()


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("formats") / "model"
    lacuna("train", "-", "--model=complex", "--dim=4", "-o", path, stdin=parquet(FACTS))
    return path


@pytest.fixture(scope="module")
def arrays(model: Path) -> Path:
    folder = model.with_name("arrays")
    lacuna("export", model, "-o", folder, "--format=npy")
    return folder


def test_numpy_reproduces_the_scores(model: Path, arrays: Path) -> None:
    def table(name: str) -> dict[str, np.ndarray]:
        real, imaginary = np.split(np.load(arrays / f"{name}.npy", mmap_mode="r"), 2, axis=1)
        names = json.loads((arrays / f"{name}.json").read_bytes())
        return dict(zip(names, real + 1j * imaginary, strict=True))

    e, r = table("entities"), table("relations")
    rows = json.loads(lacuna("score", model, "-", "--format=json", stdin=parquet(FACTS)))
    scores = [np.sum(e[h] * r[relation] * e[t].conj()).real for h, relation, t in FACTS]
    np.testing.assert_allclose(scores, [row["score"] for row in rows], rtol=1e-4, atol=1e-7)


def test_safetensors(model: Path, arrays: Path, tmp_path: Path) -> None:
    lacuna("export", model, "-o", tmp_path / "v.safetensors")
    with safe_open(tmp_path / "v.safetensors", "numpy") as file:
        assert json.loads(file.metadata()["entities"]) == json.loads(
            (arrays / "entities.json").read_bytes()
        )
        for name in ("entities", "relations", "inverses"):
            np.testing.assert_array_equal(file.get_tensor(name), np.load(arrays / f"{name}.npy"))


def read_with_gensim(path: Path) -> dict[str, list[float]]:
    # gensim has no build for this Python, so the system's own runs Debian's.
    script = """import json, sys
from gensim.models import KeyedVectors
read = KeyedVectors.load_word2vec_format(sys.argv[1])
print(json.dumps(dict(zip(read.index_to_key, read.vectors.tolist()))))"""
    python = shutil.which("python3", path=os.defpath)
    if not python or subprocess.run([python, "-c", "import gensim"], check=False).returncode:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("gensim is missing")
    return json.loads(subprocess.check_output([python, "-c", script, path]))


def test_gensim(model: Path, arrays: Path, tmp_path: Path) -> None:
    lacuna("export", model, "-o", tmp_path / "v.vec")
    entities = read_with_gensim(tmp_path / "v.vec")
    np.testing.assert_array_equal(list(entities.values()), np.load(arrays / "entities.npy"))
    assert {"New_York", "New_York_", "Zürich", "a_b"} <= set(entities)
    assert "next_to" in read_with_gensim(tmp_path / "v.relations.vec")


def test_projector(model: Path, arrays: Path, tmp_path: Path) -> None:
    lacuna("export", model, "-o", tmp_path, "--format=projector")
    vectors = np.loadtxt(tmp_path / "entities.tsv", delimiter="\t", dtype=np.float32)
    np.testing.assert_array_equal(vectors, np.load(arrays / "entities.npy"))
    names = json.loads((arrays / "entities.json").read_bytes())
    labels = (tmp_path / "entities.metadata.tsv").read_text(encoding="utf-8").splitlines()
    assert labels == [name.replace("\t", " ") for name in names]


def test_pandas_reads_parquet(model: Path) -> None:
    facts = [("nobody", "next to", "50%"), *FACTS]
    written = lacuna("score", model, "-", "--format=parquet", stdin=parquet(facts))
    frame = pd.read_parquet(io.BytesIO(written))
    assert list(frame.columns) == [*FIELDS, "score", "probability", "note"]
    assert list(frame[FIELDS].itertuples(index=False, name=None)) == facts
    assert frame["score"].dtype == np.float32
    assert frame["score"].isna().tolist() == [True] + [False] * len(FACTS)


@pytest.mark.parametrize("compression", [None, "snappy", "gzip", "zstd", "brotli", "lz4"])
def test_parquet_from_pandas(compression: str | None) -> None:
    columns = {
        "drug": np.array([7, 8], dtype=np.uint8),
        "effect": pd.Categorical(["treats", "causes"]),
        "disease": [-1, 2**62],
    }
    data = pd.DataFrame(columns, index=["x", "y"]).to_parquet(compression=compression)
    assert facts_of(data) == [("7", "treats", "-1"), ("8", "causes", str(2**62))]


def test_a_null_is_an_error_with_its_row(capfd: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(subprocess.CalledProcessError):
        facts_of(pd.DataFrame({"s": [1, 2], "p": [0, 0], "o": [3, None]}).to_parquet())
    assert 'in row 2, the tail ("o") is null' in capfd.readouterr().err


@pytest.mark.parametrize("lines", [True, False])
def test_json_from_pandas(lines: bool) -> None:
    text = pd.DataFrame(FACTS, columns=FIELDS).to_json(orient="records", lines=lines)
    assert facts_of(text.encode()) == FACTS


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("ours", "theirs"), [("nt", "nt"), ("nq", "nquads"), ("ttl", "turtle")])
def test_rdflib(model: Path, ours: str, theirs: str) -> None:
    store = rdflib.Dataset()
    written = lacuna("score", model, "-", "--format", ours, stdin=parquet(FACTS))
    store.parse(data=written, format=theirs)
    names = {
        tuple(unquote(str(term).removeprefix("urn:lacuna:")) for term in quad[:3])
        for quad in store.quads()
    }
    assert names == set(FACTS)
    assert set(facts_of(store.serialize(format=theirs, encoding="utf-8"))) == set(FACTS)

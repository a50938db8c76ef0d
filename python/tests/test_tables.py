"""Frames and lists reach the binary as they are."""

import random

import numpy as np
import pandas as pd
import pytest

import lacuna

QUICK = {"model": "distmult", "dim": 2, "epochs": 1, "valid": False}
AWKWARD = [
    *["NA", "nan", "null", "None", "007", "7", "7.0", "1e3", "True", "=1+1", "'=1+1", "--top", "-"],
    *['12" single', '"quoted"', '"', '""', "a\\", 'a\\"b', "a,b", "a;b|c", "# a remark", "sep=;"],
    *[
        "a\tb",
        "a\nb",
        "a\r\nb",
        "a\tb\nc\td",
        "\x1b[31m",
        "Åland",
        "東京",
        "🦦",
        "a\u2028b",
    ],
    *["head", "relation", "tail", '{"a": 1}', "<a> <b> <c> ."],
]


def learned(facts, **options):
    with lacuna.train(facts, **QUICK, **options) as model:
        return set(model.embeddings().index), set(model.embeddings("relations").index)


def test_names_come_back_as_they_went_in():
    rng = random.Random(0)
    names = AWKWARD + [
        "a" + "".join(rng.choices("\"\\\t\n\r,;' #é", k=4)) + "z" for _ in range(200)
    ]
    names = list(dict.fromkeys(names))
    facts = [("head", "relation", "tail")]
    facts += [(name, rng.choice(AWKWARD), rng.choice(names)) for name in names]
    frame = pd.DataFrame(facts, columns=["s", "p", "o"])
    with lacuna.train(facts, **QUICK) as model:
        assert set(model.embeddings().index) == set(names)
        for scored in (model.score(facts), model.score(frame)):
            assert list(scored[["head", "relation", "tail"]].itertuples(index=False)) == facts
            assert (scored["probability"] == 1).all()
        for name in AWKWARD:
            assert model.score([(name, "relation", name)])["head"][0] == name
            answers = set(model.predict(name, "relation", top=1000)["entity"])
            assert answers <= set(names)
            assert len(answers) > 200
        found = model.complete()
        assert {*found["head"], *found["tail"]} <= set(names)


def test_columns_are_found_as_in_a_file(countries, examples):
    expected = {*countries["head"], *countries["tail"]}, set(countries["relation"])
    neo4j = countries.rename(columns={"head": "Source", "relation": "type", "tail": "target"})
    assert learned(neo4j[["target", "Source", "type"]].assign(weight=np.nan)) == expected
    assert learned(countries.set_axis(["Land", "Link", "Ziel"], axis=1)) == expected
    assert learned(countries.set_axis(range(3), axis=1).astype("category")) == expected
    assert learned([countries[:9], examples / "countries.csv"]) == expected

    wide = countries.set_axis(["a,b", "c", "d"], axis=1).assign(e=1)[["e", "d", "c", "a,b"]]
    assert learned(wide, columns=["a,b", "c", "d"]) == expected
    with pytest.raises(lacuna.LacunaError, match=r'^facts: there are 4 columns \("e", "d"'):
        learned(wide)
    with pytest.raises(lacuna.OptionError, match="by number are for files"):
        learned(wide, columns=[4, 3, 2])


def test_numbers_are_names():
    heads = np.arange(2**60, 2**60 + 40)
    frame = pd.DataFrame({"head": heads, "relation": 0, "tail": np.arange(40.0)})
    assert learned(frame) == ({*map(str, heads), *map(str, range(40))}, {"0"})
    with lacuna.train(frame, **QUICK) as model:
        assert model.score([(heads[3], 0, 3)])["probability"][0] == 1
        assert len(model.predict(relation=0, tail=0, top=np.int64(2))) == 2


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, "", " "])
def test_a_missing_value_names_its_row(model, missing):
    rows = [("a\nb\r\nc", "r", "d"), ("a", "r", missing), ("e", "r", "f")]
    frame = pd.DataFrame(rows, columns=["head", "relation", "tail"], index=[10, 20, 30])
    with pytest.raises(lacuna.LacunaError, match=r"^facts, row 20: the tail is empty"):
        lacuna.complete(frame)
    with pytest.raises(lacuna.LacunaError, match=r"^facts, row 1: the tail is empty"):
        model.score(rows)
    with pytest.raises(lacuna.LacunaError, match=r"^retract, row 1: the head is empty"):
        model.update(retract=[rows[0], [missing] * 3])


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ([], "^facts: there are no facts"),
        ([("a", "b", "c"), ("a", "b")], r"^facts, row 1: \('a', 'b'\) is not a tuple of"),
        ([("a", "b", "c"), "abc"], "^facts, row 1: 'abc' is not"),
        ([("a", "b", "c"), ("a", "b", "\ud800")], "^facts, row 1: .*UTF-8"),
        (pd.DataFrame({"head": ["a"], "tail": ["b"]}), "a fact has three columns"),
    ],
)
def test_bad_tables(facts, words):
    with pytest.raises(lacuna.LacunaError, match=words):
        lacuna.train(facts)


@pytest.mark.parametrize(
    "names",
    [
        {"Denmark": 'Dan\t"mark"'},
        pd.Series({"Denmark": 'Dan\t"mark"'}),
        [("Denmark", 'Dan\t"mark"')],
        pd.DataFrame({"label": ['Dan\t"mark"'], "id": ["Denmark"]}),
        pd.DataFrame({"Sweden": ["Denmark"], "Sverige": ['Dan\t"mark"']}),
    ],
)
def test_names_in_each_form(countries, names):
    with lacuna.train(countries, names=names, **QUICK) as model:
        assert model.predict('Dan\t"mark"', "borders").equals(model.predict("Denmark", "borders"))
        with pytest.raises(lacuna.LacunaError, match="unknown entity"):
            model.predict("Sverige", "borders")


def test_other_tables(countries):
    false = ("Denmark", "continent", "Asia")
    continents = set(countries.query("relation == 'continent'")["tail"])
    types = {name: "continent" if name in continents else "other" for name in countries["tail"]}
    valid = countries.query("relation == 'borders'")[:30]
    with lacuna.train(
        countries.drop(valid.index), valid=valid, negatives=[false], types=types, epochs=2
    ) as model:
        assert model.info()["valid_facts"] == 30
        assert model.score([false])["probability"][0] == 0
        assert "euro" not in set(model.predict("Denmark", "continent", top=500)["entity"])
    with pytest.raises(lacuna.LacunaError, match=r"^types, row 1: "):
        lacuna.train(countries, types={"Denmark": "land", "Peru": None})

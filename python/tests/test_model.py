"""The package gives what the command gives."""

import io
import json
import logging
import subprocess
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import lacuna
from lacuna import _options


@pytest.fixture
def printed(command):
    def run(*arguments):
        output = subprocess.check_output([command, *map(str, arguments), "--format=json"])
        return json.load(io.BytesIO(output))

    return run


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def test_complete(countries, examples, printed, caplog):
    with caplog.at_level(logging.INFO):
        found = lacuna.complete(countries, top=20, relation=["continent", "currency"], seed=3)
    flags = "--top=20", "--relation=continent", "--relation=currency", "--seed=3"
    assert records(found) == printed("complete", examples / "countries.csv", *flags)
    assert len(found) == 20
    assert {record.levelname for record in caplog.records} == {"INFO"}


def test_questions(model, saved, printed):
    def predict(*flags):
        return printed("predict", saved, *flags)

    assert records(model.predict("Denmark", "continent")) == predict(
        "--head=Denmark", "--relation=continent"
    )
    assert records(model.predict(relation="currency", tail="euro", top=3)) == predict(
        "--tail=euro", "--relation=currency", "--top=3"
    )
    assert records(model.predict("Accra", ["city_in", "currency"])) == predict(
        "--head=Accra", "--relation=city_in", "--relation=currency"
    )
    fact = "Denmark", "continent", "Europe"
    assert records(model.explain(*fact)) == printed("explain", saved, *fact)
    assert records(model.complete(top=5)) == printed("complete", saved, "--top=5")
    assert model.info() == printed("info", saved)


def test_score_in_each_form(model, saved, examples, printed):
    path = examples / "countries-missing.csv"
    frame = pd.read_csv(path).rename(index=lambda row: f"r{row}")
    expected = printed("score", saved, path)
    renamed = frame.rename(columns={"head": "Subject"})
    for facts in (path, frame, renamed, frame.to_numpy(), frame.itertuples(index=False)):
        assert records(model.score(facts)) == expected
    assert_frame_equal(model.score(frame), model.score(renamed))
    assert model.score(frame).index.equals(frame.index)


def test_unknown_names_score_nan(model):
    scored = model.score([("Atlantis", "continent", "Europe")] * 2)
    assert scored["probability"].dtype == float
    assert scored["probability"].isna().all()
    assert "Atlantis" in scored["note"][1]
    assert list(model.score([]).columns) == list(scored.columns)


def test_evaluate(model, saved, countries, examples, printed, caplog):
    path = examples / "countries-missing.csv"
    test = pd.read_csv(path)
    assert records(model.evaluate(test, filter=[test, path])) == [printed("eval", saved, path)]
    each = model.evaluate(test, per_relation=True)
    assert records(each) == printed("eval", saved, path, "--per-relation")
    judged = pd.concat([test.assign(true=True), test[:1].assign(tail="Lima", true=False)])
    assert model.evaluate(judged, judged=True)["true"][0] == len(test)

    assert not caplog.records
    assert model.evaluate(countries[:5])["mrr"].dtype == float
    assert "flatter it: 5" in caplog.text


def test_embeddings_give_the_scores(countries):
    with lacuna.train(countries, model="distmult", dim=8, epochs=3) as model:
        entities = model.embeddings()
        for of, side in (("relations", "head"), ("inverses", "tail")):
            best = model.predict(relation="borders", **{side: "Peru"}).iloc[0]
            query = entities.loc["Peru"] * model.embeddings(of).loc["borders"]
            assert query @ entities.loc[best["entity"]] == pytest.approx(best["score"], rel=1e-4)
    assert entities.shape == (len({*countries["head"], *countries["tail"]}), 8)
    assert set(entities.dtypes) == {np.dtype("float32")}


def test_update_leaves_the_model_as_it_was(model, tmp_path):
    new, wrong = ("Atlantis", "borders", "Portugal"), ("Portugal", "currency", "euro")
    with model.update([new], retract=[wrong]) as updated:
        updated.save(tmp_path / "m")
    with lacuna.load(tmp_path / "m") as loaded:
        assert loaded.score([new, wrong])["probability"].tolist() == [1, 0]
    assert model.score([new, wrong])["probability"].fillna(-1).tolist() == [-1, 1]


def test_a_model_does_not_follow_its_file(model, saved, tmp_path):
    path = tmp_path / "m"
    model.save(path)
    assert path.read_bytes() == saved.read_bytes()
    with lacuna.load(path) as loaded:
        path.write_text("")
        assert loaded.info() == model.info()
        loaded.save(path)
    assert path.read_bytes() == saved.read_bytes()
    assert [p.name for p in tmp_path.iterdir()] == ["m"]


def test_text_and_rules(countries, examples):
    others = {"rules": examples / "countries.rules", "text": [examples / "countries.md"]}
    names = pd.read_csv(examples / "countries-names.csv")
    with lacuna.train(
        countries, names=names, valid=False, epochs=3, budget=timedelta(minutes=5), **others
    ) as model:
        assert model.info()["rules"] > 0
        assert len(model.predict("Lima", phrase="became the capital of", top=2)) == 2


def test_durations_may_be_seconds(countries, tmp_path):
    brief = {"model": "complex", "epochs": 1}
    with lacuna.train(countries, tmp_path / "m", checkpoint_every=0.5, budget=60, **brief) as model:
        assert model.evaluate(countries[:5])["facts"].tolist() == [5]


def test_errors_have_the_commands_words(model, countries, examples, leftovers):
    for call, kind, words in [
        (lambda: model.predict("Denmrk", "continent"), lacuna.LacunaError, 'mean "Denmark"'),
        (lambda: model.predict(relation="continent"), lacuna.OptionError, "--head or --tail"),
        (lambda: model.update(), lacuna.OptionError, "nothing to change"),
        (lambda: model.save(examples / "no" / "m"), lacuna.LacunaError, "No such file"),
        (lambda: lacuna.train(countries, epoch=3), lacuna.OptionError, 'mean "--epochs"'),
        (lambda: lacuna.train(countries, budget=0), lacuna.OptionError, "above 0"),
        (lambda: lacuna.complete("-"), lacuna.LacunaError, "^./-: no such file"),
        (lambda: lacuna.load("absent"), lacuna.LacunaError, "^absent: No such file"),
        (lambda: lacuna.load(examples / "README.md"), lacuna.LacunaError, "README.md: not a"),
    ]:
        with pytest.raises(lacuna.LacunaError, match=words) as raised:
            call()
        assert type(raised.value) is kind
    assert not leftovers()


def test_prove():
    proof = lacuna.prove("An otter swims.", "An animal swims.")
    assert (proof.answer, proof.note) == ("yes", "")
    assert [axiom["says"] for axiom in proof.axioms] == ["otter => animal"]
    alone = pd.DataFrame({"premise": ["An otter swims."], "hypothesis": ["An animal swims."]})
    assert lacuna.prove(alone)["axioms"].tolist() == [proof.axioms]
    assert (
        lacuna.prove(["An otter swims."], "An animal swims.", knowledge="none").answer == "unknown"
    )
    assert lacuna.prove(["_p & _q", "_r"], "-_q", logic=True).answer == "no"

    problems = pd.DataFrame(
        {
            "Premise": [["Every otter swims.", "Ada is an otter."], "No otter sings."],
            "hypothesis": ["Ada swims.", "An otter sings."],
        },
        index=["x", "y"],
    )
    assert lacuna.prove(problems)["answer"].to_dict() == {"x": "yes", "y": "no"}
    problems.loc["y", "hypothesis"] = None
    with pytest.raises(lacuna.LacunaError, match="problems, row y: hypothesis is missing"):
        lacuna.prove(problems)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("train", _options.Training),
        ("complete", _options.Completing),
        ("update", _options.Updating),
        ("eval", _options.Evaluating),
        ("prove", _options.Proving),
    ],
)
def test_each_option_is_a_typed_keyword(command, name, keywords):
    flags = subprocess.check_output([command, "suggest", "--", name, "--"], text=True).split()
    options = {flag[2:].replace("-", "_") for flag in flags}
    otherwise = {
        "help",
        "version",
        "format",
        "output",
        "problems",
        "explain",
        "no_header",
        "no_valid",
    }
    assert options - otherwise == set(keywords.__annotations__) - {"progress"}


def test_save_replaces_only_a_model(model, tmp_path):
    path = tmp_path / "kept"
    model.save(path)
    model.save(path)
    path.write_text("a,likes,b\n")
    with pytest.raises(lacuna.OptionError, match="would be lost"):
        model.save(path)
    assert path.read_text() == "a,likes,b\n"

"""Ctrl-C, threads, progress, and children that end when they should."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import lacuna
from lacuna._events import Events

ENDLESS = {"model": "complex", "valid": False, "epochs": 10**6, "threads": 1, "budget": 90}
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture(autouse=True)
def ctrl_c_works():
    """A job in the background, as in CI, starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def press_ctrl_c(*_):
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@posix
def test_ctrl_c_leaves_nothing(countries, model, leftovers, monkeypatch):
    monkeypatch.setattr(Events, "_draw", press_ctrl_c)
    for call in (lacuna.train, lacuna.complete):
        with pytest.raises(KeyboardInterrupt):
            call(countries, **ENDLESS)
        assert not leftovers()
    assert len(model.predict("Denmark", "continent")) > 0


@posix
def test_ctrl_c_saves_a_run_to_resume(countries, tmp_path, leftovers, monkeypatch, caplog):
    draws = []
    monkeypatch.setattr(Events, "_draw", lambda *_: draws or (draws.append(1), press_ctrl_c()))
    with pytest.raises(KeyboardInterrupt):
        lacuna.train(countries, tmp_path / "m", **ENDLESS)
    assert not leftovers()

    draws.clear()
    with caplog.at_level("INFO"), pytest.raises(KeyboardInterrupt):
        lacuna.train(countries, tmp_path / "m", resume=True, **ENDLESS)
    assert "resuming in epoch" in caplog.text


@posix
def test_an_interrupted_answer_never_reaches_the_next_question(saved, leftovers):
    with lacuna.load(saved) as model:
        expected = model.predict("Peru", "borders")
        child = leftovers()[0]
        child.suspend()
        os.waitpid(child.pid, os.WUNTRACED)  # until all of its threads have stopped
        threading.Timer(0.2, press_ctrl_c).start()
        with pytest.raises(KeyboardInterrupt):
            model.predict("Denmark", "continent")
        assert has_ended(child)
        assert model.predict("Peru", "borders").equals(expected)


def test_one_child_serves_a_model_until_it_is_dropped(saved, leftovers):
    model = lacuna.load(saved)
    child, _ = leftovers()
    expected = model.predict("Peru", "borders")
    model.explain("Peru", "borders", "Chile")
    assert leftovers()[0] == child
    assert not child.net_connections("all")

    child.kill()
    wait_for(lambda: has_ended(child) and child.num_threads() == 1)
    assert model.predict("Peru", "borders").equals(expected)
    del model
    gc.collect()
    assert not leftovers()


def test_a_closed_model_says_so(model):
    model.close()
    for call in (model.info, lambda: model.predict("Peru", "borders")):
        with pytest.raises(lacuna.LacunaError, match="closed"):
            call()


def test_threads_get_their_own_answers(model, countries):
    heads = countries["head"].tolist()[:200]

    def ask(head):
        return model.predict(head, "borders").to_dict()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, heads)) == list(map(ask, heads))


@posix
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_gets_its_own_child(model):
    expected = model.predict("Peru", "borders")
    if (fork := os.fork()) == 0:
        try:
            same = model.predict("Peru", "borders").equals(expected)
            own = len(psutil.Process().children())
            model.close()
            os._exit(0 if same and own == 1 else 1)
        finally:
            os._exit(2)
    assert os.waitpid(fork, 0)[1] == 0
    assert model.predict("Peru", "borders").equals(expected)
    assert model.info()["finished"]


def test_children_end_with_python(saved, examples, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    load = f"import lacuna; model = lacuna.load({str(saved)!r})"
    subprocess.run([sys.executable, "-c", load], env=environment, check=True)
    assert not list(tmp_path.iterdir())

    train = f"lacuna.train({str(examples / 'countries.csv')!r}, progress=False, **{ENDLESS})"
    python = psutil.Popen([sys.executable, "-c", f"{load}; {train}"], env=environment)
    try:
        wait_for(lambda: len(python.children()) == 2)
        children = python.children()
    finally:
        python.kill()
        python.wait()
    wait_for(lambda: all(map(has_ended, children)))


@posix
def test_a_terminal_shows_a_bar_and_takes_ctrl_c(saved, examples):
    import pexpect

    script = f"""import lacuna
model = lacuna.load({str(saved)!r})
try:
    lacuna.train({str(examples / "countries.csv")!r}, **{ENDLESS})
except KeyboardInterrupt:
    print("then", model.predict("Denmark", "continent").entity[0])"""
    with pexpect.spawn(sys.executable, ["-c", script], timeout=60) as terminal:
        terminal.expect(r"training: +\d+%.*epoch \d")
        terminal.sendintr()
        terminal.expect("then Europe")
        terminal.expect(pexpect.EOF)


def test_a_notebook_shows_a_bar_and_can_be_interrupted(saved, examples):
    manager, client = start_new_kernel()
    shown = []

    def interrupt_at_the_bar(message):
        if "application/vnd.jupyter.widget-view+json" in message["content"].get("data", {}):
            shown.append(message["content"]["data"]["text/plain"])
        elif shown and "epoch" in str(message["content"]) and len(shown) == 1:
            shown.append("status")
            manager.interrupt_kernel()

    def run(code):
        reply = client.execute_interactive(code, timeout=60, output_hook=interrupt_at_the_bar)
        return reply["content"].get("ename")

    try:
        assert run(f"import lacuna, psutil; model = lacuna.load({str(saved)!r})") is None
        facts = str(examples / "countries.csv")
        assert run(f"lacuna.train({facts!r}, **{ENDLESS})") == "KeyboardInterrupt"
        assert shown[0].startswith("training")
        assert run("assert len(psutil.Process().children()) == 1") is None
        assert run("assert model.predict('Denmark', 'continent').entity[0] == 'Europe'") is None
    finally:
        client.stop_channels()
        manager.shutdown_kernel()

"""Completion, in the shells themselves."""

import os
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest

CASES = {
    "lacuna pred": "lacuna predict",
    "lacuna rules mine --min-su": "lacuna rules mine --min-support",
    "lacuna complete --format ta": "lacuna complete --format table",
    "lacuna train fa": "lacuna train facts.csv",
    "lacuna train --valid fa": "lacuna train --valid facts.csv",
}
ZSH = "autoload -U compinit; compinit -uD"


@pytest.fixture
def environment(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("facts.csv").touch()
    Path("bin").mkdir()
    Path("bin/lacuna").symlink_to(command)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "HOME": str(tmp_path), "TERM": "dumb"}


def need(shell):
    if not shutil.which(shell):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{shell} is missing")


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", "source <(lacuna completion bash)"),
        ("zsh -f", f"{ZSH}; source <(lacuna completion zsh)"),
        ("zsh -f", f"lacuna completion zsh > bin/_lacuna; fpath+=$PWD/bin; {ZSH}"),
    ],
)
def test_tab(environment, shell, setup):
    need(shell.split()[0])
    with pexpect.spawn(shell, env=environment, encoding="utf-8") as terminal:
        terminal.sendline(f"set -o emacs; {setup}; echo ready$((1 + 1))")
        terminal.expect("ready2")
        for typed, completed in CASES.items():
            terminal.sendline(f"{typed}\t\x01echo got$((1 + 1)) ")  # Ctrl-A goes to the start
            terminal.expect(r"got2 (.*?)\r")
            assert terminal.match[1] == completed


def test_fish(environment):
    need("fish")
    for typed, completed in CASES.items():
        script = f"lacuna completion fish | source; complete -C '{typed}'"
        offered = subprocess.check_output(["fish", "-Nc", script], env=environment, text=True)
        assert offered.split() == completed.split()[-1:]

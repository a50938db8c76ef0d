"""The main job runs outside the checkout, after each way of installing. Run with -m install."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

REPOSITORY = Path(__file__).resolve().parents[2]
MODULE = "github.com/lacuna/lacuna"


def run(*command, cwd=None, **settings):
    inherited = {k: v for k, v in os.environ.items() if k not in ("LACUNA_BINARY", "PYTHONPATH")}
    environment = {**inherited, **{name: str(value) for name, value in settings.items()}}
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True).strip()


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository whose one commit is the working tree."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "init", "-q", folder)
    run("git", f"--git-dir={folder / '.git'}", "add", "-A", cwd=REPOSITORY)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "test", cwd=folder)
    run("git", "reset", "-q", "--hard", cwd=folder)
    return folder


def build_release(clone, folder, variant=""):
    target = run("go", "env", "GOOS", "GOARCH").replace("\n", "/") + variant
    run(sys.executable, clone / "python" / "release.py", "--target", target, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def release(clone, tmp_path_factory):
    return build_release(clone, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The programs of a new virtual environment."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def check_command(binary, clone, examples=REPOSITORY / "examples"):
    commit = run("git", "rev-parse", "--short=12", "HEAD", cwd=clone)
    assert re.match(rf"lacuna [\d.]+ \(commit {commit},", run(binary, "--version"))
    rows = run(binary, "complete", examples / "countries.csv", cwd=binary.parent)
    assert len(rows.splitlines()) == 101
    assert "Gambia\tcontinent\tAfrica" in rows


def check_package(scripts, clone):
    check_command(scripts / "lacuna", clone)
    facts = str(REPOSITORY / "examples" / "countries.csv")
    job = f"import lacuna, pandas; print(lacuna.complete(pandas.read_csv({facts!r})).shape)"
    assert run(scripts / "python", "-c", job, cwd=scripts, PATH="") == "(100, 5)"
    run(scripts / "pip", "uninstall", "-qy", "lacuna")
    assert not (scripts / "lacuna").exists()


def test_archive(release, clone, tmp_path):
    (archive,) = release.glob("*.tar.gz")
    run("tar", "-xzf", archive, cwd=tmp_path)
    (folder,) = tmp_path.iterdir()
    for name in ("LICENSE", "NOTICE", "THIRD-PARTY", "README.md", "completions/_lacuna"):
        assert (folder / name).stat().st_size > 0
    check_command(folder / "lacuna", clone, folder / "examples")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds")
def test_only_the_static_build_is_for_musl(release, clone, tmp_path):
    static = build_release(clone, tmp_path / "dist", "/static")
    for built, tags, linked in ((release, ["manylinux"], True), (static, ["musllinux"], False)):
        (wheel,) = built.glob("*.whl")
        assert re.findall(r"[a-z]*linux", wheel.name) == tags
        run("tar", "-xzf", *built.glob("*.tar.gz"), "--strip-components=1", cwd=tmp_path)
        assert ("INTERP" in run("readelf", "--segments", tmp_path / "lacuna")) == linked
    check_command(tmp_path / "lacuna", clone)


def test_another_checkout_gives_the_same_bytes(release, clone, tmp_path):
    run("git", "clone", "-q", clone, tmp_path / "other")
    sums = (build_release(tmp_path / "other", tmp_path / "dist") / "SHA256SUMS").read_text()
    files = [*release.glob("*.tar.gz"), *release.glob("*.whl")]
    assert sums == "".join(
        f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f.name}\n" for f in files
    )


def test_wheel(release, scripts, clone):
    run(scripts / "pip", "install", "-q", "--no-compile", *release.glob("*.whl"))
    check_package(scripts, clone)


def test_pip_from_git(scripts, clone):
    run(
        scripts / "pip",
        "install",
        "-q",
        "--no-compile",
        f"git+{clone.as_uri()}#subdirectory=python",
    )
    check_package(scripts, clone)


def test_pip_without_go(scripts, clone, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        run(scripts / "pip", "install", "-q", clone / "python", PATH=scripts)
    assert "needs Go 1.27 or later" in capfd.readouterr().err


def test_go_install_from_git(clone, tmp_path):
    settings = tmp_path / "gitconfig"
    run("git", "config", "-f", settings, f"url.{clone.as_uri()}.insteadOf", f"https://{MODULE}")
    cache, proxy = run("go", "env", "GOMODCACHE", "GOPROXY").splitlines()
    run(
        *("go", "install", "-trimpath", "-modcacherw", f"{MODULE}/cmd/lacuna@latest"),
        cwd=tmp_path,
        GIT_CONFIG_GLOBAL=settings,
        GIT_ALLOW_PROTOCOL="file",
        GOPRIVATE=MODULE,
        GOBIN=tmp_path,
        CGO_ENABLED=0,
        GOMODCACHE=tmp_path / "modules",  # so that the real cache keeps no made-up version
        GOPROXY=f"{Path(cache, 'cache', 'download').as_uri()},{proxy}",
    )
    shutil.rmtree(tmp_path / "modules")
    check_command(tmp_path / "lacuna", clone)

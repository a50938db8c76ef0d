#!/usr/bin/env python3
"""Build a wheel and an archive for each system, and their checksums.

The same commit and the same versions of Go and zlib give the same bytes.
"""

import argparse
import gzip
import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path, PurePosixPath

REPOSITORY = Path(__file__).resolve().parent.parent
TARGETS = [f"{s}/{p}" for s in ("linux", "darwin", "windows") for p in ("amd64", "arm64")]
TARGETS += ["linux/amd64/static", "linux/arm64/static"]


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=REPOSITORY, encoding="utf-8")


def build_wheel(target: str, output: Path, stamp: int) -> Path:
    system, processor, *static = target.split("/")
    # Nothing in the builder's own settings may narrow the processors that a release runs on.
    settings = {"GOOS": system, "GOARCH": processor, "GOAMD64": "v1", "GOARM64": "v8.0"}
    settings["LACUNA_LIBC"] = "musl" if static else "glibc"
    environment = {**os.environ, **settings, "SOURCE_DATE_EPOCH": str(stamp)}
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        wheel = ["wheel", "--no-deps", "--wheel-dir", folder, str(REPOSITORY / "python")]
        subprocess.run(pip + wheel, env=environment, check=True)
        (built,) = Path(folder).iterdir()
        return Path(shutil.move(built, output / built.name))


def contents(wheel: Path) -> dict[str, bytes]:
    """Gather an archive's files. The binary and the licences are the wheel's own."""
    files = {}
    with zipfile.ZipFile(wheel) as packed:
        for path in map(PurePosixPath, packed.namelist()):
            if path.parent.name in ("scripts", "extra_metadata"):
                files[path.name] = packed.read(str(path))
    for name in git(
        "ls-files", "README.md", "docs", "examples", "cmd/lacuna/completions"
    ).splitlines():
        files[name.removeprefix("cmd/lacuna/")] = (REPOSITORY / name).read_bytes()
    return dict(sorted(files.items()))


def write_tar(path: Path, folder: str, files: dict[str, bytes], stamp: int) -> None:
    with (
        gzip.GzipFile(path, "wb", compresslevel=6, mtime=stamp) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for name, data in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size, entry.mtime = len(data), stamp
            entry.mode = 0o755 if name == "lacuna" else 0o644
            archive.addfile(entry, io.BytesIO(data))


def write_zip(path: Path, folder: str, files: dict[str, bytes], stamp: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(f"{folder}/{name}", time.gmtime(stamp)[:6])
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def release(target: str, output: Path, stamp: int) -> list[Path]:
    wheel = build_wheel(target, output, stamp)
    folder = "-".join([*wheel.name.split("-")[:2], *target.split("/")])
    suffix, write = (".zip", write_zip) if "windows" in target else (".tar.gz", write_tar)
    archive = output / (folder + suffix)
    write(archive, folder, contents(wheel), stamp)
    return [archive, wheel]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=TARGETS, help="by default all")
    parser.add_argument("-o", "--output", type=Path, default=REPOSITORY / "dist", metavar="DIR")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    stamp = int(git("log", "-1", "--format=%ct"))
    sums = []
    for target in args.target or TARGETS:
        try:
            paths = release(target, args.output, stamp)
        except subprocess.CalledProcessError:
            sys.exit(f"the build for {target} failed")
        for path in paths:
            print(path, flush=True)
            sums.append(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")
    (args.output / "SHA256SUMS").write_bytes("".join(sums).encode())


if __name__ == "__main__":
    main()

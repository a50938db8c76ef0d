"""Builds the binary that a wheel carries.

GOOS and GOARCH choose another system, and LACUNA_LIBC, glibc or musl, another kind of Linux.
"""

import os
import platform
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REPOSITORY = Path(__file__).resolve().parent.parent

# The usual Linux binary needs glibc's loader, but no symbol of a certain version. For musl it is
# static, and so cannot load MPI. Go 1.27 needs macOS 13.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64",
    "linux/amd64/static": "musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64",
    "linux/arm64/static": "musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_13_0_x86_64",
    "darwin/arm64": "macosx_13_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    """Adds the command, the licences and the platform's tag to a wheel."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise SystemExit(
                "Building Lacuna from source needs Go 1.27 or later, and there is no go on PATH. "
                "Install it from https://go.dev/dl/, or install a wheel from a release."
            )
        self.folder = tempfile.TemporaryDirectory()
        system, processor = _output("go", "env", "GOOS", "GOARCH").split()
        binary = Path(self.folder.name, "lacuna.exe" if system == "windows" else "lacuna")
        target = f"{system}/{processor}"
        flags = ["-trimpath", "-buildvcs=false", f"-ldflags=-s -w -X main.commit={_commit()}"]
        if system == "linux" and os.environ.get("LACUNA_LIBC", platform.libc_ver()[0]) != "glibc":
            target += "/static"
            flags.append("-tags=static")
        _output("go", "build", *flags, "-o", binary, "./cmd/lacuna")
        binary.chmod(0o755)
        borrowed = Path(self.folder.name, "THIRD-PARTY")
        borrowed.write_bytes(_licences())

        native = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = "py3-none-" + PLATFORMS.get(target, native)
        build_data["pure_python"] = False
        build_data["shared_scripts"][str(binary)] = binary.name
        for path in (REPOSITORY / "LICENSE", REPOSITORY / "NOTICE", borrowed):
            build_data["extra_metadata"][str(path)] = path.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()


def _commit() -> str:
    if not (REPOSITORY / ".git").exists() or not shutil.which("git"):
        return ""
    return _output("git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*").strip()


def _licences() -> bytes:
    """Gather the licences of the modules in the binary, which ask to travel with it."""
    template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
    modules = _output("go", "list", "-deps", "-f", template, "./cmd/lacuna").splitlines()
    modules.append("Go " + _output("go", "env", "GOROOT").strip())
    parts = []
    for name, folder in sorted({tuple(module.split(" ", 1)) for module in modules}):
        for path in sorted(Path(folder).iterdir()):
            if path.is_file() and any(
                w in path.name.upper() for w in ("LICEN", "NOTICE", "COPYING")
            ):
                parts.append(f"==== {name}: {path.name}\n\n".encode() + path.read_bytes())
    return b"\n".join(parts)


def _output(*command: str | Path) -> str:
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.check_output(command, cwd=REPOSITORY, env=environment, encoding="utf-8")

"""Build this system's installers into dist/: `uv run -m installer.build`."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from installer import packages

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "installer"
DIST = ROOT / "dist"


def freeze() -> None:
    """In an environment of its own, so that no development tool can end up in the application."""
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(WORK / "venv")}
    for name in ("VIRTUAL_ENV", "PYTHONPATH"):
        environment.pop(name, None)
    command = [
        *(os.environ.get("UV", "uv"), "run", "--locked", "--no-editable", "--exact"),
        *("--no-default-groups", "--group", "installer", "--extra", "lab"),
        *("--reinstall-package", "cpeditor"),
        *("pyinstaller", "--noconfirm", "--log-level", "WARN"),
        *("--workpath", WORK / "analysis", "--distpath", WORK / "frozen"),
        ROOT / "installer" / "cpeditor.spec",
    ]
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(command, check=True, cwd=WORK, env=environment)


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    freeze()
    DIST.mkdir(exist_ok=True)
    release = packages.Release(project["version"], platform.machine().lower(), WORK, DIST)
    if sys.platform != "darwin":  # There they are inside the signed bundle already.
        shutil.copytree(WORK / "licences", release.application / "licences")
    pack = {"linux": packages.linux, "win32": packages.windows, "darwin": packages.macos}
    for path in pack[sys.platform](release):
        print(f"{path.relative_to(ROOT)}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

"""Shared libraries on Debian and its relatives: which to bundle, and which to depend on."""

import re
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from installer.contents import Entry

# These must match the desktop's drivers, fonts, keyboard data and services.
_FROM_THE_DESKTOP = re.compile(
    r"lib(stdc\+\+|gcc_s|z|glib-2\.0|gthread-2\.0|dbus-1|fontconfig|freetype|X11(-xcb)?"
    r"|xkbcommon(-x11)?|xcb-(glx|randr|render|shm|sync|xfixes|xkb)|wayland-\w+)\.so"
)


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def _headers(binary: str) -> str:
    return _output("objdump", "--private-headers", binary)


def needed_by(binary: str) -> list[str]:
    return re.findall(r"^ +NEEDED +(\S+)", _headers(binary), re.MULTILINE)


def is_from_the_system(source: str) -> bool:
    return bool(re.match(r"(/usr)?/lib(64)?/(?!python)", source))


def without_unneeded_libraries(entries: list[Entry]) -> list[Entry]:
    """Drop the desktop's libraries, and those of Qt and the system that nothing kept links to."""
    binaries = [entry for entry in entries if entry[2] in ("BINARY", "EXTENSION")]
    optional = {
        Path(name).name: source
        for name, source, kind in binaries
        if name.startswith("PySide6/Qt/lib/")
        or (kind == "BINARY" and is_from_the_system(source) and "libpython" not in name)
    }
    waiting = [source for name, source, _ in binaries if Path(name).name not in optional]
    while waiting:
        for library in needed_by(waiting.pop()):
            if library in optional and not _FROM_THE_DESKTOP.match(library):
                waiting.append(optional.pop(library))
    return [entry for entry in entries if Path(entry[0]).name not in optional]


def package_of(library: str) -> str:
    """The installed Debian package that holds a library of this file name."""
    architecture = _output("dpkg", "--print-architecture").strip()
    owners = _output("dpkg-query", "--search", f"*/lib/*-linux-gnu*/{library}")
    return re.findall(rf"^([^\s:]+):{architecture}\b", owners, re.MULTILINE)[0]


def binaries_in(folder: Path) -> list[Path]:
    def is_binary(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return [path for path in files if is_binary(path)]


def dependencies(binaries: Iterable[Path]) -> list[str]:
    """The Debian packages with what the binaries link to and do not bring themselves."""
    paths = list(binaries)
    missing = {name for path in paths for name in needed_by(str(path))}
    missing -= {path.name for path in paths}
    glibc = max(
        int(minor) for path in paths for minor in re.findall(r"GLIBC_2\.(\d+)", _headers(str(path)))
    )
    return [f"libc6 (>= 2.{glibc})", *sorted(set(map(package_of, missing)) - {"libc6"})]

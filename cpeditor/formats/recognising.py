"""Telling formats apart that share an extension."""

import re
from pathlib import Path

from cpeditor.base.files import read_text

_ACTS_SECTION = re.compile(r"(?:^|\r)[ \t]*\[[ \t]*parameters?[ \t]*\][ \t]*(?:\r|$)", re.I | re.M)
_GAP = r"(?:\s|//[^\r\n]*|/\*.*?\*/)*+"
_CTWEDGE_START = re.compile(rf"{_GAP}Model\b{_GAP}[\w.]+{_GAP}Parameters\s*:", re.S)


def format_of_text(path: Path) -> str:
    text = read_text(path).text
    return (
        "acts"
        if _ACTS_SECTION.search(text)
        else "ctwedge"
        if _CTWEDGE_START.match(text)
        else "pict"
    )


def format_of_xml(path: Path) -> str:
    return "tcases" if re.search(r"<Function[\s>/]", read_text(path).text) else "acts"


def is_xml(path: Path) -> bool:
    return read_text(path).text.lstrip().startswith("<")

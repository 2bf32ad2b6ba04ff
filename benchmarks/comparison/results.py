"""Measurements, kept one a line in a JSON-lines file. The last for a job and model counts."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

PICT = "pict"


@dataclass(frozen=True)
class Measurement:
    job: str  # The name of one of cpeditor's jobs, or PICT.
    model: str
    strength: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    timed_out: bool = False
    frames: int | None = None
    proven_minimal: bool = False
    fault: str | None = None


class Results:
    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        found = (Measurement(**json.loads(line)) for line in lines if line.strip())
        self._latest = {(each.job, each.model, each.strength): each for each in found}

    def find(self, job: str, model: str, strength: int) -> Measurement | None:
        return self._latest.get((job, model, strength))

    def add(self, new: Measurement) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(new)) + "\n")
        self._latest[new.job, new.model, new.strength] = new

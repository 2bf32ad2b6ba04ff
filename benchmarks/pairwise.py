"""Pairwise suites for a folder of CASA models: size and time, against PICT and the records.

The folder holds `casa/`, `peers.csv` and `best_known.csv`. Each suite comes from the real
command and is checked here, with this script's own reading of the model.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from itertools import accumulate, combinations, product
from pathlib import Path

import z3

COMMAND = Path(sysconfig.get_path("scripts")) / "cpeditor"

Clause = list[tuple[int, bool]]  # Values, numbered across all columns, and whether they are held.


def read_model(path: Path) -> tuple[list[range], list[Clause]]:
    sizes = [int(word) for word in path.read_text().split()[2:]]
    ends = accumulate(sizes)
    columns = [range(end - size, end) for size, end in zip(sizes, ends, strict=True)]
    words = iter(path.with_suffix(".constraints").read_text().replace("-", " - ").split())
    clauses = []
    for _ in range(int(next(words))):
        signed = [(next(words), next(words)) for _ in range(int(next(words)))]
        clauses.append([(int(value), sign == "+") for sign, value in signed])
    return columns, clauses


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def find_fault(model: Path, suite: list[dict[str, str]]) -> str | None:
    """A frame that breaks a constraint, or a feasible pair that no frame holds."""
    columns, clauses = read_model(model)
    rows = [[values[int(row[f"p{c}"])] for c, values in enumerate(columns)] for row in suite]
    for number, row in enumerate(map(set, rows), 1):
        if not all(any((value in row) == held for value, held in clause) for clause in clauses):
            return f"frame {number} is invalid"
    chosen = [z3.Bool(f"v{value}") for values in columns for value in values]
    solver = z3.Solver()
    solver.add([z3.PbEq([(chosen[value], 1) for value in values], 1) for values in columns])
    solver.add([z3.Or([chosen[value] == held for value, held in clause]) for clause in clauses])
    used = {value for row in rows for value in row}
    for value in set(range(len(chosen))) - used:
        if solver.check(chosen[value]) != z3.unsat:
            return f"value {value} is missing"
    covered = {pair for row in rows for pair in combinations(row, 2)}
    for first, second in combinations(columns, 2):
        for pair in product(first, second):
            if pair in covered or not used.issuperset(pair):
                continue
            if solver.check([chosen[value] for value in pair]) != z3.unsat:
                return f"pair {pair} is missing"
    return None


def generate(model: Path, effort: str) -> tuple[list[dict[str, str]], float]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "suite.csv"
        command = [COMMAND, "generate", model, "-c", "pairwise", "--effort", effort, "-o", output]
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if done.returncode:
            sys.exit(done.stderr)
        return read_table(output), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", nargs="*", help="names of models; all by default")
    parser.add_argument("--effort", choices=["quick", "normal", "thorough"], default="normal")
    options = parser.parse_args()

    def sizes_in(name: str) -> dict[str, int]:
        return {
            row["model"]: int(row["size"])
            for row in read_table(options.folder / name)
            if row["strength"] == "2" and row.get("tool", "pict") == "pict"
        }

    pict, records = sizes_in("peers.csv"), sizes_in("best_known.csv")
    names = options.models or list(pict)
    models = [options.folder / "casa" / f"{name}.model" for name in names]
    generate(models[0], "quick")  # Leaves the compiled search in the cache.
    line = "{:<16}{:>8}{:>8}{:>8}{:>9}  {}".format
    print(line("model", "frames", "record", "PICT", "seconds", "check"))
    frames, times, failures = 0, [], 0
    for name, model in zip(names, models, strict=True):
        suite, seconds = generate(model, options.effort)
        fault = find_fault(model, suite) or (len(suite) > pict[name] and "larger than PICT's")
        frames += len(suite)
        times.append(seconds)
        failures += bool(fault)
        sizes = len(suite), records[name], pict[name]
        print(line(name, *sizes, f"{seconds:.2f}", fault or "ok"), flush=True)
    totals = [sum(sizes[name] for name in names) for sizes in (records, pict)]
    print(line("total", frames, *totals, f"{sum(times):.2f}", f"{failures} failed"))
    print(f"Seconds: median {statistics.median(times):.2f}, longest {max(times):.2f}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

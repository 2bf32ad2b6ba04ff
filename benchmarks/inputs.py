"""How long input values take for 1,000 frames of linear conditions. The target is 5 s."""

import tempfile
import time
from pathlib import Path

from cpeditor import generate, load


def chained(count):
    """Each input has a range of its own, and is compared with the next, so no two frames match."""
    lines = ["parameters:"]
    for i in range(count):
        x, y = f"x{i}", f"x{(i + 1) % count}"
        lines.append(f"""
  - name: {x}
    type: int
    categories:
      - name: Range
        choices:
          - {{name: low, where: 0 <= {x} < 100}}
          - {{name: middle, where: 100 <= {x} < 1000}}
          - {{name: high, where: 1000 <= {x} <= 5000}}
      - name: Next
        choices:
          - {{name: below, where: {x} + 10 < 2 * {y}}}
          - {{name: above, where: {x} + 10 >= 2 * {y}}}""")
    return "".join(lines)


def independent(count):
    return "parameters:" + "".join(
        f"""
  - name: x{i}
    type: int
    choices:
      - {{name: low, where: x{i} < 0}}
      - {{name: middle, where: 0 <= x{i} < 99}}
      - {{name: high, where: x{i} >= 99}}"""
        for i in range(count)
    )


def main():
    for name, text in {
        "20 independent inputs": independent(20),
        "6 linked inputs": chained(6),
    }.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.yaml")
            path.write_text(text)
            model = load(path)
        start = time.perf_counter()
        suite = generate(model, "random", count=1000)
        seconds = time.perf_counter() - start
        solved = sum(bool(frame.inputs) for frame in suite)
        print(f"{name}: {solved} of {len(suite)} frames drawn and solved in {seconds:.1f} s")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures how far each held-out method is from training: held_out.py PROGRAM [TABLE.npz...].

A table has the arrays x and y; whole labels are classes. Some awkward ones are built in. A method's
rows are split by the status that it gives them, which tests the limits in pool_assumptions.cc.
"""

import csv
import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits

Table = tuple[NDArray[Any], NDArray[Any]]
ROWS = 700
STUDENTS = ["--ridge 0", "--ridge 1", "--kernel rbf --ridge 0.001", "--kernel rbf --ridge 0.1"]
SIZES = "20,50,120,350"
TRIALS = 1000


def built_in() -> Iterator[Table]:
    rng = np.random.default_rng(1)
    outliers = np.where(np.arange(ROWS) < 3, 30, 1)[:, None]
    for x in (
        rng.normal(size=(ROWS, 40)),
        rng.lognormal(size=(ROWS, 30)),
        rng.normal(size=(ROWS, 20)) / np.sqrt(rng.chisquare(3, (ROWS, 1))),
        rng.normal(size=(ROWS, 5)) * outliers,
        np.c_[rng.normal(size=(ROWS, 3)), np.eye(45)[rng.integers(0, 45, ROWS)]],
        1.0 * (rng.random((ROWS, 90)) < 0.05),
        1.0 * (rng.random((ROWS, 8)) < 0.4),
    ):
        field = (x - x.mean(0)) @ rng.normal(size=x.shape[1])
        yield x, np.tanh(field / np.median(abs(field)) / 2) + 0.3 * rng.normal(size=ROWS)
    for load in (load_breast_cancer, load_diabetes, load_digits):
        x, y = load(return_X_y=True)
        yield (x - x.mean(0)) / np.maximum(x.std(0), 1e-9), y


def run(program: Path, arguments: str, table: Table) -> list[dict[str, str]]:
    x, y = (array[:ROWS] for array in table)
    task = "classification" if y.dtype.kind == "i" else "regression"
    arguments += f" --data a.npz:x --labels a.npz:y --task {task} --keep-repeats --samples {SIZES}"
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "a.npz"), x=x, y=y)
        done = subprocess.run(
            [program, *arguments.split()], cwd=folder, capture_output=True, text=True, check=False
        )
    return list(csv.DictReader(io.StringIO(done.stdout)))


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    given = [(saved["x"], saved["y"]) for saved in map(np.load, sys.argv[2:])]
    misses: dict[tuple[str, str], list[float]] = defaultdict(list)
    for table in [*built_in(), *given]:
        for student in STUDENTS:
            trained = run(program, f"validate --method spectral --trials {TRIALS} {student}", table)
            for method in ("", "--method cavity", "--method spectral"):
                predicted = run(program, f"predict {method} {student}", table)
                for row, truth in zip(predicted, trained, strict=True):
                    mean, error = float(truth["test_mse_sim"]), float(truth["test_mse_sem"])
                    if error < 0.02 * mean and row["status"] in ("ok", "approximate"):
                        name = method or f"default, {row['method']}"
                        misses[name, row["status"]].append(abs(float(row["test_mse"]) / mean - 1))
    print("| Method | Status | Points | Median miss | 90th percentile | Worst |")
    print("|---|---|---|---|---|---|")
    for (name, status), values in sorted(misses.items()):
        cells = " | ".join(f"{100 * q:.3g}%" for q in np.quantile(values, [0.5, 0.9, 1]))
        print(f"| {name} | {status} | {len(values)} | {cells} |")


if __name__ == "__main__":
    main()

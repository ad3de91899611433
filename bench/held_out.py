#!/usr/bin/env python3
"""Measures how far each held-out method is from training: held_out.py PROGRAM [TABLE.npz...].

A table has the arrays x and y; whole labels are classes. Some awkward ones are built in. A method's
rows are split by the status that it gives them, which tests the limits in assumptions.cc.
An error rate gets 0.01 added on both sides, so that a few events do not decide its miss.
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
RIDGES = ["--ridge 0", "--ridge 1", "--kernel rbf --ridge 0.001", "--kernel rbf --ridge 0.1"]
REGRESSORS = {"lasso": ["--l1 3"], "Huber": ["--loss huber --ridge 1"]}
CLASSIFIERS = {
    "logistic": ["--loss logistic --ridge 1", "--loss logistic --kernel rbf --ridge 0.1"],
    "hinge": ["--loss hinge --ridge 1", "--loss hinge --kernel rbf --ridge 0.1"],
}
SOFTMAX = {"softmax": ["--loss softmax --ridge 1", "--loss softmax --ridge 30"]}
# Beside the main error, for the students that have these columns.
SCORES = ["test_loss", "test_auc", "test_brier", "calibration_slope", "test_sensitivity"]
SIZES = "20,50,120,350,550"
TRIALS = 500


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
        y = np.tanh(field / np.median(abs(field)) / 2) + 0.3 * rng.normal(size=ROWS)
        yield x, y
        if x.shape[1] in (40, 30, 20, 8):
            yield x, (y > np.quantile(y, 0.7)).astype(int)
    classes = rng.choice(4, ROWS, p=[0.4, 0.3, 0.2, 0.1])
    yield rng.standard_t(5, (ROWS, 12)) + 0.6 * rng.normal(size=(4, 12))[classes], classes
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


def students_for(y: NDArray[Any]) -> dict[str, list[str]]:
    if y.dtype.kind != "i":
        return {"ridge": RIDGES, **REGRESSORS}
    return {"ridge, classes": RIDGES[1::2], **(CLASSIFIERS if y.max() == 1 else SOFTMAX)}


def miss(row: dict[str, str], truth: dict[str, str], column: str) -> list[float]:
    """One relative miss, or none if the trained mean is too uncertain to show it."""
    floor = 0.01 * (column == "test_error_rate")
    mean = float(truth.get(column + "_sim", truth[column])) + floor
    error = float(truth[column + "_sem"])
    return [abs((float(row[column]) + floor) / mean - 1)] if error < 0.02 * mean else []


def report(heading: str, misses: dict[tuple[str, ...], list[float]]) -> None:
    print(f"| {heading} | Points | Median miss | 90th percentile | Worst |")
    for key, values in sorted(misses.items()):
        cells = [*key, str(len(values))]
        if values and np.isfinite(values).all():
            cells += [f"{q:.1%}" for q in np.quantile(values, [0.5, 0.9, 1])]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    given = [(saved["x"], saved["y"]) for saved in map(np.load, sys.argv[2:])]
    errors: dict[tuple[str, ...], list[float]] = defaultdict(list)
    scores: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for table in [*built_in(), *given]:
        column = "test_error_rate" if table[1].dtype.kind == "i" else "test_mse"
        for name, students in students_for(table[1]).items():
            for student in students:
                validate = f"validate --method cavity --trials {TRIALS} {student}"
                trained = run(program, validate, table)
                default = run(program, f"predict {student}", table)
                predicted = {"cavity": trained, "default": default}
                if student in RIDGES:
                    spectral = f"predict --method spectral {student}"
                    predicted["spectral"] = run(program, spectral, table)
                for method, rows in predicted.items():
                    for row, truth in zip(rows, trained, strict=True):
                        errors[name, method, row["status"]] += miss(row, truth, column)
                if student not in RIDGES and any(row["status"] == "ok" for row in trained):
                    # Cross-validation has large test sets, without which a slope is too steep.
                    folded = run(program, f"predict --method measured {student}", table)
                    for row, truth in zip(trained, folded, strict=True):
                        for score in SCORES:
                            if row["status"] == "ok" and score in row:
                                scores[score,] += miss(row, truth, score)
    report("Student | Method | Status", errors)
    report("Column, where the cavity method is ok", scores)


if __name__ == "__main__":
    main()

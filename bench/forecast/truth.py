"""True learning curves, from students that NumPy and scikit-learn train."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from problems import Problem
from tables import Array

Curve = dict[int, Array]  # At each size: test_mse, the error rate, 1 - AUC, and the ridge.


def errors_of(problem: Problem, outputs: Array) -> Array:
    """From the outputs on the test rows. An error that does not apply is NaN."""
    targets, y = problem.targets[problem.most_samples :], problem.y[problem.most_samples :]
    errors = np.array([((outputs - targets) ** 2).sum(1).mean(), np.nan, np.nan])
    if problem.classifies and targets.shape[1] == 1:
        errors[1:] = ((outputs[:, 0] > 0) != y).mean(), 1 - roc_auc_score(y, outputs[:, 0])
    elif problem.classifies:
        errors[1] = (outputs.argmax(1) != y).mean()
    return errors


def training_sets(problem: Problem) -> dict[int, list[slice]]:
    """Sizes that double up to the largest, each with up to four disjoint sets of rows."""
    sizes = [problem.most_samples >> k for k in range(8) if problem.most_samples >> k >= 80]
    counts = [min(problem.most_samples // size, 4) for size in sizes]
    return {
        size: [slice(k * size, (k + 1) * size) for k in range(count)]
        for size, count in sorted(zip(sizes, counts, strict=True))
    }


def ridge_student(problem: Problem) -> Callable[[slice, float], Array]:
    """Gives the test outputs of ridge regression with an intercept on some rows."""
    test, targets = slice(problem.most_samples, None), problem.targets

    def on_features(rows: slice, ridge: float) -> Array:
        centre, mean = problem.x[rows].mean(0), targets[rows].mean(0)
        x = problem.x[rows] - centre
        weights = np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1]), x.T @ targets[rows])
        return np.asarray((problem.x[test] - centre) @ weights + mean)

    if problem.kernel == "linear" and problem.x.shape[1] < 250:
        return on_features
    gram = problem.gram()

    def on_kernel(rows: slice, ridge: float) -> Array:
        # Single precision is twice as quick, and enough where the ridge hides its rounding.
        single = ridge > 3e-6 * np.trace(gram[rows, rows])
        matrix: NDArray[Any] = gram[rows, rows].astype(np.float32 if single else np.float64).T
        matrix[np.diag_indices(len(matrix))] += ridge
        factor = scipy.linalg.cho_factor(matrix, lower=True, overwrite_a=True, check_finite=False)
        sides = np.c_[np.ones(len(matrix)), targets[rows]].astype(matrix.dtype)
        solved = scipy.linalg.cho_solve(factor, sides, check_finite=False).astype(float)
        intercept = solved[:, 1:].sum(0) / solved[:, 0].sum()
        return np.asarray(
            gram[test, rows] @ (solved[:, 1:] - solved[:, :1] * intercept) + intercept
        )

    return on_kernel


def at_best_ridge(errors_at: Callable[[float], Array], start: float) -> Array:
    """Walks in factors of 4 until test_mse rises, and takes the lowest point of a parabola."""
    known = {step: errors_at(start * 4.0**step) for step in (-1, 0, 1)}
    while True:
        best = min(known, key=lambda step: known[step][0])
        if best - 1 in known and best + 1 in known:
            break
        inner, outer = (best + 1, best - 1) if best + 1 in known else (best - 1, best + 1)
        if known[inner][0] < 1.002 * known[best][0] or not 1e-7 < start * 4.0**outer < 1e7:
            return np.append(known[best], start * 4.0**best)
        known[outer] = errors_at(start * 4.0**outer)
    slope = (known[best + 1] - known[best - 1]) / 2
    bend = known[best + 1] + known[best - 1] - 2 * known[best]
    along = -slope[0] / max(bend[0], 1e-300)
    errors = np.maximum(known[best] + along * slope + along**2 * bend / 2, known[best] / 1.2)
    return np.append(errors, start * 4.0 ** (best + along))


def ridge_curve(problem: Problem) -> Curve:
    student, curve = ridge_student(problem), {}
    # A search starts from the last size's ridge, but not where the error is flat.
    scale = problem.x.shape[1] if problem.kernel == "linear" else 1
    least = 0.04 if problem.kernel in ("linear", "laplace") else 1e-4
    ridge = 0.2 * scale
    for size, sets in training_sets(problem).items():

        def errors_at(ridge: float, sets: list[slice] = sets) -> Array:
            return np.asarray(np.mean([errors_of(problem, student(s, ridge)) for s in sets], 0))

        curve[size] = at_best_ridge(errors_at, ridge)
        ridge = np.clip(curve[size][-1], least, 4 * scale)
    return curve

"""The same work as a careful researcher would write it in NumPy and SciPy (docs/square-loss.md)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize  # type: ignore[import-untyped]

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Spectrum:
    eigenvalues: Array
    powers: Array


def ridge_error(spectrum: Spectrum, samples: float, ridge: float, noise: float) -> float:
    """The predicted test error, by Brent's method in ln t."""
    eta = spectrum.eigenvalues

    def mismatch(log_t: float) -> float:
        t = np.exp(log_t)
        return float(np.log(((eta / (eta + t)).sum() + ridge / t) / samples))

    bracket = np.log([ridge / samples / 2, 2 * (ridge + eta.sum()) / samples])
    t = np.exp(optimize.brentq(mismatch, *bracket, xtol=1e-13))
    learned, missed = eta / (eta + t), t / (eta + t)
    return float((spectrum.powers @ missed**2 + noise) / (1 - (learned**2).sum() / samples))


def simulate_ridge(
    spectrum: Spectrum, sizes: Sequence[int], ridge: float, noise: float, trials: int
) -> Array:
    """Test errors by trial and size, from one Cholesky solve each on the smaller side."""
    random = np.random.default_rng(0)
    scales = np.sqrt(spectrum.eigenvalues)
    teacher = np.sqrt(spectrum.powers) / scales

    def error(size: int) -> float:
        x = random.standard_normal((size, scales.size)) * scales
        y = x @ teacher + np.sqrt(noise) * random.standard_normal(size)
        dual = size < scales.size
        matrix = x @ x.T if dual else x.T @ x
        matrix[np.diag_indices_from(matrix)] += ridge
        factor = linalg.cho_factor(matrix, overwrite_a=True, check_finite=False)
        w = x.T @ linalg.cho_solve(factor, y) if dual else linalg.cho_solve(factor, x.T @ y)
        return float(spectrum.eigenvalues @ (w - teacher) ** 2 + noise)

    return np.array([[error(size) for size in sizes] for _ in range(trials)])

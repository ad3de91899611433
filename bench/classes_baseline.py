"""K classes on isotropic features, as a careful researcher would write them in NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Task:
    """The softmax on a mixture of this separation, or on the argmax teacher if that is None."""

    classes: int
    separation: float | None
    ridge: float
    samples: int
    dimension: int = 1000

    def options(self) -> list[str]:
        labels = "--teacher argmax" if self.separation is None else f"--mixture {self.separation}"
        return (
            f"--isotropic {self.dimension} --classes {self.classes} {labels} --loss softmax "
            f"--ridge {self.ridge} --samples {self.samples}"
        ).split()


def draw_nodes(task: Task, log_count: int) -> tuple[Array, Array]:
    """The teacher's fields z and the student's own xi, given that the first class is true."""
    k = task.classes
    uniforms = stats.qmc.Sobol(2 * k, seed=0, bits=52).random_base2(log_count)
    xi = special.ndtri(uniforms[:, :k])
    if task.separation is not None:
        return np.eye(k)[:1], xi
    top = uniforms[:, k : k + 1] ** (1 / k)
    return special.ndtri(np.hstack([top, top * uniforms[:, k + 1 :]])), xi


def probabilities(omega: Array, v: float) -> Array:
    """The softmax at the proximal point, by Newton's method in ln s and in l = ln sum exp f."""
    pushed = omega + v * np.eye(omega.shape[1])[0]
    level = pushed.max(axis=1, keepdims=True) - v
    log_s = np.minimum(pushed - level, 0)
    for _ in range(100):
        for _ in range(100):
            s: Array = np.exp(log_s)
            step = (pushed - level - log_s - v * s) / (1 + v * s)
            log_s += step
            if np.abs(step).max() < 1e-10:
                break
        excess = s.sum(axis=1, keepdims=True) - 1
        if np.abs(excess).max() < 1e-9:
            break
        level += excess / (s / (1 + v * s)).sum(axis=1, keepdims=True)
    return s


def error_rate(task: Task, m: float, q: float) -> float:
    k = task.classes
    u = np.arange(-8, 8, 0.1)
    weights = 0.1 * stats.norm.pdf(u)
    if task.separation is not None:
        return float(1 - weights @ special.ndtr(u + m / np.sqrt(q)) ** (k - 1))
    r = m / np.sqrt(q)
    s = np.sqrt(1 - r * r)
    a = u[:, None] + 0.05  # Off zero, where Owen's formula divides.
    b = r * a + s * u
    both = (special.ndtr(a) + special.ndtr(b) - (a * b < 0)) / 2
    both -= special.owens_t(a, (b - r * a) / (a * s)) + special.owens_t(b, (a - r * b) / (b * s))
    return float(1 - k * 0.1 * stats.norm.pdf(a[:, 0]) @ both ** (k - 1) @ weights)


def predict(task: Task, log_count: int = 15) -> float:
    """The test error rate from the saddle point."""
    k, dimension = task.classes, task.dimension
    z, xi = draw_nodes(task, log_count)
    power = 1 if task.separation is None else task.separation**2 * k / (k - 1)
    per_direction = task.samples / (k - 1)

    def update(logs: Array) -> Array:
        v, m, variance = np.exp(logs)
        s = probabilities(m * z + np.sqrt(variance) * xi, v)
        g, d = np.eye(k)[0] - s, s / (1 + v * s)
        v_hat = per_direction * np.mean(d.sum(axis=1) - (d * d).sum(axis=1) / d.sum(axis=1))
        q_hat = per_direction * np.mean((g * g).sum(axis=1))
        m_hat = per_direction * np.mean((g * z).sum(axis=1))
        if task.separation is None:
            m_hat += m * v_hat
        response = 1 / (task.ridge * dimension + v_hat)
        m = m_hat * power * response
        variance = q_hat * dimension * response**2
        if task.separation is not None:
            variance += m * m / power
        return np.log([dimension * response, m, variance])

    logs = update(update(np.zeros(3)))
    root = optimize.root(lambda x: update(x) - x, logs, tol=1e-7)
    if not root.success:
        raise RuntimeError(root.message)
    _, m, variance = np.exp(root.x)
    return error_rate(task, m, variance + (m * m if task.separation is None else 0))


def simulate(task: Task, trials: int) -> Array:
    """The test error rates of scikit-learn's students."""
    k, dimension = task.classes, task.dimension
    random = np.random.default_rng(0)
    directions = np.eye(k, dimension)
    if task.separation is not None:
        directions[:, :k] = task.separation * np.sqrt(k / (k - 1)) * (np.eye(k) - 1 / k)

    def draw(count: int) -> tuple[Array, NDArray[np.int64]]:
        whitened = random.standard_normal((count, dimension))
        if task.separation is None:
            return whitened / np.sqrt(dimension), (whitened @ directions.T).argmax(axis=1)
        labels = random.integers(k, size=count)
        return (whitened + directions[labels]) / np.sqrt(dimension), labels

    student = LogisticRegression(C=1 / task.ridge, fit_intercept=False, tol=1e-6, max_iter=10000)
    scores = [student.fit(*draw(task.samples)).score(*draw(8192)) for _ in range(trials)]
    return np.array([1 - score for score in scores])

"""The forecast's prior: a small network from a pilot's statistics to the law of its curve.

theory/forecast/curve_law.cc evaluates the same law. Here it is differentiated and fitted.
"""

from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam

from corpus import Example
from problems import TEST_ROWS
from tables import Array

OUTPUTS = 9
LEVELS = np.array([0.05, 0.5, 0.95])
NEGLIGIBLE = np.array([0, 0.003, 0.001])  # By measure: what a test set cannot tell from zero.


@dataclass(frozen=True)
class Network:
    """outputs = second [max(first [z, 1], 0), z, 1], for z = clip(statistics, low, high)."""

    low: Array
    high: Array
    first: Array
    second: Array

    def __call__(self, statistics: Array) -> Array:
        return np.asarray(layers(self.first, self.second, np.clip(statistics, self.low, self.high)))


@dataclass(frozen=True)
class Batch:
    """A row an example. Rows are padded to the same number of sizes, with weights of zero."""

    statistics: Array
    error: Array
    luck: Array
    variance_share: Array
    size: Array
    negligible: Array
    growth: Array
    truth: Array
    weight: Array

    def rows(self, chosen: Any) -> "Batch":  # noqa: ANN401
        return Batch(*(member[chosen] for member in vars(self).values()))


def batch_of(examples: list[Example]) -> Batch:
    width = max(len(example.sizes) for example in examples)

    def padded(values: list[Array], mode: Any = "edge") -> Array:  # noqa: ANN401
        return np.array([np.pad(row, (0, width - len(row)), mode) for row in values])

    def column(name: str) -> Array:
        return np.array([[getattr(example, name)] for example in examples])

    return Batch(
        np.array([example.statistics for example in examples]),
        column("error"),
        column("luck"),
        column("variance_share"),
        column("size"),
        NEGLIGIBLE[column("measure").astype(int)],
        padded([example.sizes / example.size for example in examples]),
        padded([example.truths for example in examples]),
        padded([np.full(len(e.sizes), len(e.sizes) ** -0.5) for e in examples], "constant"),
    )


def layers(first: Array, second: Array, inputs: Array, kept: Array | float = 1) -> Array:
    inputs = anp.hstack([inputs, np.ones((len(inputs), 1))])
    return anp.hstack([anp.maximum(inputs @ first.T, 0) * kept, inputs]) @ second.T  # type: ignore[no-any-return]


def log_quantiles(outputs: Array, batch: Batch) -> Array:
    """The logarithms of the interval's low end, the forecast and the high end, at each growth."""
    odds, exponent, delay, low_luck, high_luck, wary_odds, doubt, fading = (
        anp.exp(anp.clip(outputs[:, k : k + 1], -12, 12)) for k in range(OUTPUTS - 1)
    )
    share = 1 / (1 + 1 / (odds * batch.variance_share))
    fall = -anp.log(1 - share + share * (1 + (batch.growth - 1) / delay) ** -exponent)
    hope = doubt * np.sqrt(batch.variance_share) * (1 - batch.growth**-fading) / fading
    correction = outputs[:, -1:] * batch.luck * (1 - 1 / batch.growth)
    centre = np.log(batch.error) - fall + correction
    # The truth has the luck of its own test rows, which is no part of the forecast's doubt.
    blur = 1.645**2 * batch.luck**2 * batch.size / TEST_ROWS
    low = centre - anp.sqrt((low_luck * batch.luck + hope) ** 2 + blur)
    high = centre + anp.sqrt((high_luck * batch.luck + fall / (1 + 1 / wary_odds)) ** 2 + blur)
    return anp.stack([low, centre, high], -1)  # type: ignore[no-any-return]


def pinball_loss(outputs: Array, batch: Batch) -> float:
    """Least where each quantile is right. The ends count double, since their losses are small."""
    said = anp.log(anp.exp(log_quantiles(outputs, batch)) + batch.negligible[..., None] + 1e-12)
    excess = np.log(batch.truth + batch.negligible)[..., None] - said
    losses = anp.maximum(LEVELS * excess, (LEVELS - 1) * excess) @ np.array([2, 1, 2])
    return anp.sum(batch.weight * losses) / batch.weight.sum()  # type: ignore[no-any-return]


def fit(batch: Batch, units: int = 64, steps: int = 15000, decay: float = 1e-4) -> Network:
    """By Adam, with weight decay, dropout and noise on the inputs."""
    rng, dropout = np.random.default_rng(0), 0.2
    low, high = np.quantile(batch.statistics, [0.001, 0.999], axis=0)
    clipped = np.clip(batch.statistics, low, high)
    mean, scale = clipped.mean(0), clipped.std(0) + 1e-9
    inputs = (clipped - mean) / scale

    def objective(weights: list[Array], _: int) -> float:
        rows = rng.integers(len(inputs), size=256)
        kept = (rng.random((len(rows), units)) > dropout) / (1 - dropout)
        noisy = inputs[rows] + 0.1 * rng.normal(size=(len(rows), len(mean)))
        outputs = layers(weights[0], weights[1], noisy, kept)
        penalty = sum(anp.sum(matrix[:, :-1] ** 2) for matrix in weights)
        return pinball_loss(outputs, batch.rows(rows)) + decay * penalty

    width = len(mean) + 1
    weights = [rng.normal(size=(units, width)) / 10, np.zeros((OUTPUTS, units + width))]
    weights[1][1, -1] = -1  # Most exponents are below 1.
    for step_size in (4e-3, 1e-3, 2e-4):
        weights = adam(grad(objective), weights, step_size=step_size, num_iters=steps // 3)

    # The standardisation of the inputs goes into the weights.
    for matrix in weights:
        matrix[:, -width:-1] /= scale
        matrix[:, -1] -= matrix[:, -width:-1] @ mean
    return Network(low, high, *weights)

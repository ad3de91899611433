"""The numbered learning problems on which the prior is fitted and scored."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

import synthetic
from tables import FITTED, PATTERNS, UNSEEN, Array, real_problem

# Most tables are noisy surveys. So a second range of numbers has problems that go on improving, a
# third and a fourth have faint signals in many dimensions, and the last is of the unseen tables.
FIRST_STRUCTURED = 100_000
FIRST_ASSAY = 200_000
FIRST_TRAIT = 300_000
FIRST_UNSEEN = 1_000_000
TEST_ROWS = 3000


@dataclass(frozen=True)
class Problem:
    """The first `most_samples` rows are for training, and the others for the test."""

    source: str
    x: Array
    y: Array  # Numbers, or the codes of classes.
    classifies: bool
    kernel: str
    length_scale: float
    most_samples: int

    @property
    def targets(self) -> Array:
        """The labels as least squares sees them: -1 and +1, or one-hot."""
        if not self.classifies:
            return self.y[:, None]
        one_hot: Array = np.eye(int(self.y.max()) + 1)[self.y.astype(int)]
        return one_hot if one_hot.shape[1] > 2 else 2 * one_hot[:, 1:] - 1

    @property
    def is_sound(self) -> bool:
        """Whether the test rows can measure the error: a few labels do not carry the variance."""
        squares = ((self.targets - self.targets.mean(0)) ** 2).sum(1)
        return bool((squares**2).mean() < (100 if self.classifies else 30) * squares.mean() ** 2)

    @property
    def options(self) -> list[str]:
        words = ["--task", "classification" if self.classifies else "regression"]
        words += ["--kernel", self.kernel, "--threads", "1"]
        has_length = self.kernel not in ("linear", "poly")
        return words + ["--length-scale", str(self.length_scale)] * has_length

    def gram(self) -> Array:
        """Between all rows and those for training."""
        a, b = self.x, self.x[: self.most_samples]
        if self.kernel in ("linear", "poly"):
            return a @ b.T if self.kernel == "linear" else (1 + a @ b.T / a.shape[1]) ** 2
        squares: Array = euclidean_distances(a, b, squared=True) / self.length_scale**2
        if self.kernel == "rbf":
            return np.exp(-squares / 2)
        r = np.sqrt(squares if self.kernel == "laplace" else 3 * squares)
        return np.exp(-r) if self.kernel == "laplace" else (1 + r) * np.exp(-r)


def draw(number: int) -> Problem:
    rng = np.random.default_rng(number)
    unseen = number >= FIRST_UNSEEN
    source = str(rng.choice(["real", "tabular", "clusters", "wide"], p=[0.46, 0.34, 0.07, 0.13]))
    if FIRST_STRUCTURED <= number < FIRST_ASSAY:
        source = str(rng.choice([*PATTERNS, *["simulator", "rules"] * 7]))
    linear = rng.random() < (0.7 if source == "wide" and not unseen else 0.25)
    kernel = rng.choice(["rbf", "laplace", "matern", "poly"], p=[0.46, 0.36, 0.12, 0.06])
    samples = 3000 if number % 16 or unseen else 6000
    if FIRST_ASSAY <= number < FIRST_UNSEEN:
        source, samples = ("assay", 1500) if number < FIRST_TRAIT else ("trait", 3000)
        linear = rng.random() < 0.8
    if source == "real" or unseen:
        source = str(rng.choice(UNSEEN if unseen else FITTED))
        x, y, classifies = real_problem(source, rng, samples + TEST_ROWS)
    elif source in PATTERNS:
        x, y, classifies = real_problem(source, rng, samples + TEST_ROWS, own_label=1)
    else:
        x, y, classifies = getattr(synthetic, source)(rng, samples + TEST_ROWS)
    x = x - x.mean(0)
    x /= np.sqrt(x.var(0).mean())
    y = np.unique(y, return_inverse=True)[1].astype(float) if classifies else synthetic.standard(y)
    length_scale = np.sqrt(x.shape[1]) * rng.choice([1, 1, synthetic.log_uniform(rng, 0.3, 3)])
    samples = min(samples, int(0.7 * len(x)) if len(x) < 2 * TEST_ROWS else len(x) - 1800)
    return Problem(
        source, x, y, classifies, "linear" if linear else str(kernel), length_scale, samples
    )

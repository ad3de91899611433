"""Generated learning problems, for what the real tables have too few of: wide, noiseless or
strongly nonlinear ones."""

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from tables import Array

Rng = np.random.Generator


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standard(x: Array) -> Array:
    return np.asarray((x - x.mean(0)) / (x.std(0) + 1e-12))


def tabular_inputs(rng: Rng, rows: int) -> Array:
    """Independent or correlated columns, of which some may be skewed or discrete."""
    columns = round(log_uniform(rng, 3, 60))
    x = rng.normal(size=(rows, columns))
    if rng.random() < 0.4:
        return standard(rng.uniform(size=x.shape) if rng.random() < 0.7 else x)
    factors = rng.normal(size=(rows, rng.integers(2, columns + 1)))
    if rng.random() < 0.5:
        factors += 1.5 * rng.normal(size=(8, factors.shape[1]))[rng.integers(8, size=rows)]
    loadings = rng.normal(size=(factors.shape[1], columns)) / np.arange(1, len(factors.T) + 1)[
        :, None
    ] ** rng.uniform(0, 1)
    x = standard(standard(factors @ loadings) + log_uniform(rng, 0.05, 1) * x)
    kinds = rng.choice(3, columns, p=rng.dirichlet([1, 0.5, 0.5]))
    skewed = np.exp(rng.uniform(0.3, 1.3, columns) * x)
    return standard(np.choose(kinds, [x, skewed, x > rng.uniform(0, 1.8, columns)]))


def nonlinear_outputs(rng: Rng, x: Array, outputs: int) -> Array:
    """A random network or forest on some of the columns, with a linear part."""
    x = x[:, rng.permutation(x.shape[1])[: round(log_uniform(rng, 2, x.shape[1]))]]

    def mixed(inputs: Array, width: int) -> Array:
        return standard(inputs @ rng.normal(size=(inputs.shape[1], width)))

    if rng.random() < 0.35:
        leaves = round(log_uniform(rng, 3, 40))
        trees = [
            ExtraTreeRegressor(max_leaf_nodes=leaves, random_state=rng.integers(1 << 30))
            .fit(x[:500], mixed(x, outputs)[:500] + rng.normal(size=(500, outputs)))
            .predict(x)
            for _ in range(rng.integers(1, 6))
        ]
        bent = np.sum(trees, 0).reshape(len(x), outputs)
    else:
        bent, gain = x, log_uniform(rng, 0.4, 2)
        activation = (np.tanh, np.sin, np.abs, lambda u: np.maximum(u, 0))[rng.integers(4)]
        for _ in range(rng.integers(1, 3)):
            width = round(log_uniform(rng, 2, 40))
            bent = activation(gain * mixed(bent, width) + 0.5 * rng.normal(size=width))
        bent = mixed(bent, outputs)
    return standard(standard(bent) + log_uniform(rng, 0.05, 2) * mixed(x, outputs))


def labelled(rng: Rng, outputs: Array) -> tuple[Array, bool]:
    """One output gives numbers, and more give classes, which may be uneven."""
    noise = rng.normal(size=outputs.shape) * log_uniform(rng, 0.03, 1.2)
    if outputs.shape[1] > 1:
        shares = rng.normal(size=outputs.shape[1]) * rng.choice([0, 0.5, 1])
        return (outputs + noise + shares).argmax(1).astype(float), True
    if rng.random() < 0.3:
        noise *= np.exp(0.5 * rng.normal(size=outputs.shape))
    y = (outputs + noise)[:, 0]
    return (np.exp(0.6 * np.clip(standard(y), -5, 5)) if rng.random() < 0.2 else y), False


def output_count(rng: Rng) -> int:
    return int(rng.choice([1, 2, int(rng.integers(3, 20))], p=[0.55, 0.27, 0.18]))


def tabular(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    x = tabular_inputs(rng, rows)
    return x, *labelled(rng, nonlinear_outputs(rng, x, output_count(rng)))


def simulator(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """A smooth function of a few even inputs, with little noise: an arm's reach, or products."""
    x = rng.uniform(-1, 1, size=(rows, rng.integers(4, 13)))
    if rng.random() < 0.5:
        angles = np.cumsum(log_uniform(rng, 0.5, 1.8) * x, 1) + rng.normal(size=x.shape[1])
        y = np.abs(np.exp(1j * angles) @ rng.uniform(0.2, 1, x.shape[1]) - rng.normal())
    else:
        y = np.zeros(rows)
        for _ in range(rng.integers(2, 7)):
            factors = x[:, rng.integers(x.shape[1], size=rng.integers(1, 4))]
            y += np.sin(rng.uniform(0.5, 3) * (factors + 0.5 * rng.normal()).prod(1))
    idle = rng.uniform(-1, 1, size=(rows, rng.choice([0, 0, 5, 20])))
    y = standard(y) + log_uniform(rng, 0.02, 0.5) * rng.normal(size=rows)
    return standard(np.c_[x, idle]), y, False


def rules(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """A list of if-then rules on correlated flags and counts, as in games and logs."""
    columns = rng.integers(8, 50)
    shared = rng.normal(size=(rows, 5)) @ rng.normal(size=(5, columns))
    z = standard(rng.uniform(0, 0.6) * shared + rng.normal(size=shared.shape))
    cuts = rng.uniform(-0.3, 1.8, columns)
    x = np.where(rng.random(columns) < rng.random() ** 0.5, z > cuts, np.maximum(z - cuts + 1, 0))
    values = rng.choice([2, 2, 4, 10])
    y = np.zeros(rows)
    for _ in range(round(log_uniform(rng, 4, 40))):
        tested = rng.permutation(columns)[: rng.integers(1, 4)]
        wanted = rng.random(len(tested)) < 0.6
        y[((z[:, tested] > cuts[tested]) == wanted).all(1)] = rng.integers(values)
    y = np.where(rng.random(rows) < log_uniform(rng, 0.001, 0.1), rng.permutation(y), y)
    return standard(x), y, bool(values < 10)


def clusters(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """Each class is several curved clouds, as in handwriting or speech."""
    classes, each = round(log_uniform(rng, 2, 30)), rng.integers(1, 8)
    latent, columns = rng.integers(4, 20), round(log_uniform(rng, 8, 100))
    weights = rng.dirichlet(np.ones(classes * each))
    cloud = rng.choice(len(weights), rows, p=weights)
    shapes = rng.normal(size=(len(weights), latent, latent)) / np.arange(1, latent + 1)
    spread = np.einsum("nij,nj->ni", shapes[cloud], rng.normal(size=(rows, latent)))
    z = rng.normal(size=(len(weights), latent))[cloud] + log_uniform(rng, 0.4, 1.5) * spread
    x = np.tanh(standard(z @ rng.normal(size=(latent, columns))))
    x += log_uniform(rng, 0.03, 0.5) * rng.normal(size=x.shape)
    return standard(x), (cloud % classes).astype(float), True


def wide(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """Many Gaussian features with a power-law spectrum, as embeddings and assays have."""
    modes = np.arange(1, round(log_uniform(rng, 20, 2000)) + 1)
    scales = modes ** -(rng.choice([0, rng.uniform(0, 1)], p=[0.35, 0.65]))
    x = rng.normal(size=(rows, len(modes)))
    outputs = output_count(rng) if rng.random() < 0.7 else rng.integers(2, 12)
    weights = rng.normal(size=(outputs, len(modes))) * scales ** rng.uniform(0, 1.5)
    if rng.random() < 0.25:
        weights[:, rng.permutation(len(modes))[round(log_uniform(rng, 3, 20)) :]] = 0
    if outputs == 1 or rng.random() < 0.4:
        return x * scales, *labelled(rng, standard(x @ weights.T))
    y = rng.integers(outputs, size=rows)
    centres = weights * rng.uniform(0.8, 5) / np.sqrt((weights**2).sum(1).mean())
    return (x + centres[y]) * scales, y.astype(float), True


def assay(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """Classes that differ a little in each of very many features, beside a few shared factors."""
    columns, classes = round(log_uniform(rng, 150, 1500)), round(log_uniform(rng, 2, 14))
    y = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, rng.choice([3, 100]))))
    centres = rng.normal(size=(classes, columns)) * rng.uniform(1.5, 6.5) / np.sqrt(columns)
    factors = rng.choice([0, int(rng.integers(1, 20))])
    shared = rng.normal(size=(rows, factors)) @ rng.normal(size=(factors, columns))
    x = centres[y] + log_uniform(rng, 0.05, 0.4) * shared + rng.normal(size=(rows, columns))
    return x, y.astype(float), True


def trait(rng: Rng, rows: int) -> tuple[Array, Array, bool]:
    """A noisy linear function of many Gaussian features, or its sign."""
    modes = np.arange(1, round(log_uniform(rng, 50, 800)) + 1)
    x, decay = rng.normal(size=(rows, len(modes))), rng.uniform(0, 0.8)
    signal = standard(x @ (rng.normal(size=len(modes)) * modes ** -(decay * rng.uniform(0.5, 1.5))))
    y = signal + rng.uniform(0.2, 1.5) * rng.normal(size=rows)
    classifies = rng.random() < 0.25
    return x * modes**-decay, np.sign(y) if classifies else y, classifies

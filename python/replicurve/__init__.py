"""Learning curves from statistical physics, checked by simulation.

Each command of the program is a function, and each option a keyword: `--power-law 1.5,2` is
`power_law=(1.5, 2)`. `help(replicurve.predict)` lists them.
"""

from . import _blas_start  # noqa: F401  It must be the first to load the library.
from ._core import (
    InputError,
    Table,
    __version__,
    bounds,
    forecast,
    network,
    plot,
    predict,
    spectrum,
    threshold,
    validate,
)

__all__ = [
    "InputError",
    "Table",
    "__version__",
    "bounds",
    "forecast",
    "network",
    "plot",
    "predict",
    "spectrum",
    "threshold",
    "validate",
]

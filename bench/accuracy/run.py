"""Prints each solver's worst error against an independent reference (docs/accuracy.md).

Values with fewer than nine correct digits, and points that the program declines, go to stderr.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from mpmath import mp

import bayes
import classical
import features
import finite_width
import kernels
import pools
import ridge
import saddle
import thresholds
from harness import Cases, Program

NINE_DIGITS = 1e-9
NEWTON = "Newton's method, with quadrature in double"


@dataclass(frozen=True)
class Solver:
    title: str
    reference: str
    cases: Callable[[Program, np.random.Generator], Cases]


SOLVERS = {
    "listed": Solver("Square loss, listed spectra", "Bisection", ridge.listed),
    "power-law": Solver("Square loss, power laws", "Euler-Maclaurin sums", ridge.power_laws),
    "search": Solver("Best ridge, size for a target", "A scan and bisection", ridge.searches),
    "shift": Solver("Covariate shift", "Diagonalisation and bisection", ridge.shift),
    "kernel": Solver("Kernel eigenvalues", "Quadrature, sums, closed form", kernels.kernel_spectra),
    "features": Solver("Random features", "Bisection", features.random_features),
    "flow": Solver("Gradient flow", "A contour of 40 points", features.gradient_flow),
    "logistic": Solver("Logistic loss", NEWTON, partial(saddle.convex, "logistic")),
    "hinge": Solver("Hinge loss", NEWTON, partial(saddle.convex, "hinge")),
    "huber": Solver("Huber loss", NEWTON, partial(saddle.convex, "huber")),
    "l1": Solver("L1 penalty", NEWTON, saddle.l1),
    "temperature": Solver("Temperature", NEWTON, saddle.temperature),
    "bayes": Solver("Bayes-optimal", "A scan of all branches, in double", bayes.bayes_optimal),
    "threshold": Solver("Thresholds", "Closed forms, quadrature in double", thresholds.thresholds),
    "pool": Solver("Leave-one-out", "Explicit refits", pools.leave_one_out),
    "large-pool": Solver("Leave-one-out, 2600 points", "An inverse in double", pools.large_pool),
    "network": Solver("Finite-width network", "Newton's method", finite_width.finite_width),
    "bounds": Solver("Bounds", "Their formulas", classical.bounds),
    "bottleneck": Solver("Information bottleneck", "Diagonalisation", classical.bottleneck),
}


# Some of their cases are declined or keep fewer digits, as docs/accuracy.md says.
UNCHECKED = {"pool", "large-pool", "network"}


def measure(solver: Solver, program: Program) -> tuple[str, bool]:
    """The solver's row of the table, and whether every case has nine digits."""
    worst = []
    for case in solver.cases(program, np.random.default_rng(0)):
        errors = {column: case.error(column) for column in case.reference}
        column = max(errors, key=errors.__getitem__)
        worst.append(errors[column])
        if errors[column] > NINE_DIGITS:
            exact = mp.nstr(mp.mpf(case.reference[column]), 17)
            found = f"{column} is {case.row.cells[column]}, not {exact} ({errors[column]:.0e})"
            print(f"{case.row}: {found}", file=sys.stderr)
    for row in program.declined:
        print(f"{row}: {row.cells['status']}", file=sys.stderr)
    count = f"{len(worst)}" + (f", {len(program.declined)} declined" if program.declined else "")
    median, largest = (f"{x:.0e}".replace("e-0", "e-") for x in (np.median(worst), max(worst)))
    line = f"| {solver.title} | {solver.reference} | {count} | {median} | {largest} |"
    return line, max(worst) <= NINE_DIGITS and not program.declined


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("solvers", nargs="*", metavar="SOLVER", help=", ".join(SOLVERS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the input files here")
    parser.add_argument("--check", action="store_true", help="fail below nine digits")
    options = parser.parse_args()
    if unknown := set(options.solvers) - set(SOLVERS):
        parser.error(f"no solver {min(unknown)}; there are {', '.join(SOLVERS)}")
    print("| Solver | Reference | Cases | Median error | Worst error |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        chosen = [name for name in SOLVERS if not (options.check and name in UNCHECKED)]
        for name in options.solvers or chosen:
            program = Program(options.program.resolve(), folder, name)
            line, exact = measure(SOLVERS[name], program)
            print(line, flush=True)
            if options.check and not exact:
                sys.exit(f"{name} has fewer than nine digits")


if __name__ == "__main__":
    main()

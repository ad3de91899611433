"""Pilots of the numbered problems, each with the true curve beyond it. Curves are kept on disk."""

import pickle
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from problems import Problem, draw
from students import draw_student, student_curve
from synthetic import log_uniform
from tables import Array
from truth import Curve, ridge_curve

T = TypeVar("T")
RIDGE_PILOTS = 12
OTHER_PILOTS = 4


@dataclass(frozen=True)
class Example:
    """One error of one pilot. The members are those of PilotSummary, and then the truth."""

    number: int
    measure: int
    size: float
    error: float
    luck: float
    variance_share: float
    statistics: Array
    sizes: Array
    truths: Array


def kept(file: Path, make: Callable[[], T]) -> T:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(make()))
    value: T = pickle.loads(file.read_bytes())
    return value


def run_on_pilot(command: list[str], problem: Problem, rows: slice) -> str:
    """What the command prints for these rows; nothing if it refuses them."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/pilot.npz", x=problem.x[rows], y=problem.y[rows])
        command = [*command, "--data", "pilot.npz:x", "--labels", "pilot.npz:y", *problem.options]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def is_derived(problem: Problem, curve: Curve) -> bool:
    """Whether the label is a function of other columns, as a total or a logarithm is."""
    unexplained = curve[max(curve)][0] / problem.targets.var(0).sum()
    return bool(unexplained < (0.03 if "/" in problem.source else 1e-5))


def pilots_of(
    command: list[str], number: int, problem: Problem, curve: Curve, sizes: list[int]
) -> list[Example]:
    rng, examples = np.random.default_rng([number, 2]), []
    if is_derived(problem, curve):
        return []
    for size in sizes:
        first = int(rng.integers(problem.most_samples - size))
        beyond = np.array([n for n in curve if n > size])
        for line in run_on_pilot(command, problem, slice(first, first + size)).splitlines():
            numbers = np.array(line.split(), float)
            truths = np.array([curve[n][int(numbers[0])] for n in beyond])
            if np.isfinite(numbers).all() and np.isfinite(truths).all():
                scalars = numbers[1], numbers[2], numbers[3], numbers[4]
                examples.append(
                    Example(number, int(numbers[0]), *scalars, numbers[5:], beyond, truths)
                )
    return examples


def pilot_sizes(number: int, count: int, largest: float) -> list[int]:
    """Mostly small ones, since they cost less and their curves go on for longer."""
    rng = np.random.default_rng([number, 3])
    return [round(log_uniform(rng, 40, min(largest, 500) if k else largest)) for k in range(count)]


def ridge_examples(tool: Path, store: Path, number: int) -> list[Example]:
    problem = draw(number)
    if not problem.is_sound:
        return []
    curve = kept(store / "ridge" / str(number), lambda: ridge_curve(problem))
    sizes = pilot_sizes(number, RIDGE_PILOTS, min(problem.most_samples / 2, 1500))
    return pilots_of([str(tool)], number, problem, curve, sizes)


def other_examples(tool: Path, store: Path, number: int) -> list[Example]:
    problem, student = draw_student(draw(number), number)
    if not problem.is_sound:
        return []
    curve = kept(store / "other" / str(number), lambda: student_curve(problem, student))
    sizes = pilot_sizes(number, OTHER_PILOTS, 600)
    examples = pilots_of([str(tool), *student.options], number, problem, curve, sizes)
    # A classifier's outputs do not estimate the labels, so its test_mse means nothing.
    return [example for example in examples if example.measure > 0 or not problem.classifies]

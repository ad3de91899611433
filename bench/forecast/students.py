"""Students other than ridge regression, and their true curves as scikit-learn trains them."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.svm import SVC, SVR

from problems import Problem
from synthetic import log_uniform
from tables import Array
from truth import Curve, errors_of, training_sets


@dataclass(frozen=True)
class Student:
    loss: str
    ridge: float
    l1: float = 0

    @property
    def options(self) -> list[str]:
        words = ["--loss", self.loss, "--ridge", str(self.ridge)]
        return words + ["--l1", str(self.l1)] * (self.l1 > 0)


def draw_student(problem: Problem, number: int) -> tuple[Problem, Student]:
    """A student that suits the labels, and the problem with a kernel that suits the student."""
    rng = np.random.default_rng([number, 1])
    problem = replace(problem, most_samples=min(problem.most_samples, 3000))
    linear, ridge = replace(problem, kernel="linear"), log_uniform(rng, 0.1, 20)
    if problem.targets.shape[1] > 1 or rng.random() < 0.45:
        if problem.classifies:
            return linear, Student("logistic", ridge)
        return linear, Student("square", 0, log_uniform(rng, 0.5, 15))
    ridge = 3 + 2 * ridge if problem.kernel in ("linear", "poly") else ridge / 10
    return problem, Student("hinge" if problem.classifies else "absolute", ridge)


def student_curve(problem: Problem, student: Student) -> Curve:
    on_kernel = student.loss in ("hinge", "absolute")
    gram = problem.gram() if on_kernel else problem.x
    test = slice(problem.most_samples, None)

    def outputs(rows: slice) -> Array:
        x, new = (gram[rows, rows], gram[test, rows]) if on_kernel else (gram[rows], gram[test])
        y = problem.y[rows]
        if student.loss == "square":
            return np.column_stack(
                [Lasso(student.l1 / len(y), max_iter=300).fit(x, y).predict(new)]
            )
        if student.loss == "absolute":
            machine = SVR(kernel="precomputed", C=1 / student.ridge, epsilon=0, tol=0.01)
            return np.column_stack([machine.fit(x, y).predict(new)])
        scores = np.where(np.isin(np.arange(problem.y.max() + 1), y), 0.0, -1e9) + 0 * new[:, :1]
        seen = np.unique(y).astype(int)
        if len(seen) > 1:
            model = (
                SVC(kernel="precomputed", C=1 / student.ridge, tol=0.01)
                if on_kernel
                else LogisticRegression(C=1 / student.ridge, max_iter=200)
            )
            found = model.fit(x, y).decision_function(new)
            scores[:, seen] = np.c_[0 * found, found] if len(seen) == 2 else found
        return scores if scores.shape[1] > 2 else np.diff(scores)

    with warnings.catch_warnings(action="ignore"):  # The last digits of a fit do not matter here.
        return {
            size: np.mean([errors_of(problem, outputs(rows)) for rows in sets[:2]], 0)
            for size, sets in training_sets(problem).items()
        }

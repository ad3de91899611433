"""Checks the status `approximate` of kernels against real students: equivalence.py PROGRAM."""

import csv
import math
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator

SIZES = {
    "--hypercube 6": "10,20,40,120",
    "--hypercube 8": "20,50,100,200,500",
    "--hypercube 12": "100,200,400",
    "--hypercube 20": "100,400",
    **{f"--sphere {dimension}": "30,100,300" for dimension in (2, 3, 4, 6, 10, 20)},
    **{f"--gaussian {dimension}": "30,200" for dimension in (2, 5, 10, 20)},
}
STUDY = "--noise 0,0.1 --ridge 0,0.01,1 --trials 100"


def rows(program: str) -> Iterator[dict[str, str]]:
    for source, sizes in SIZES.items():
        for kernel in ["rbf"] if "gaussian" in source else ["rbf", "laplace", "ntk"]:
            arguments = f"validate {source} --kernel {kernel} --samples {sizes} {STUDY}".split()
            done = subprocess.run(
                [program, *arguments], capture_output=True, text=True, check=False
            )
            yield from csv.DictReader(done.stdout.splitlines())


def main() -> None:
    misses = defaultdict(list)
    for row in rows(sys.argv[1]):
        theory, measured = float(row["test_mse"]), float(row["test_mse_sim"])
        if math.isfinite(theory + measured) and max(theory, measured) > 1e-15:
            misses[row["status"]].append(abs(measured / theory - 1) if theory else math.inf)
    print("| Status | Points | Median miss | Within 10% | Within 25% |\n|---|---|---|---|---|")
    for status, found in sorted(misses.items(), reverse=True):
        shares = (statistics.fmean(miss <= most for miss in found) for most in (0.1, 0.25))
        cells = " | ".join(f"{share:.0%}" for share in (statistics.median(found), *shares))
        print(f"| `{status}` | {len(found)} | {cells} |")


if __name__ == "__main__":
    main()

"""The peer of our SVMs: LIBSVM through scikit-learn, on the features that `pirnakit features` writes."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import pirnakit
from numpy.typing import NDArray
from sklearn.svm import SVC, OneClassSVM

Array = NDArray[np.floating[Any]]

# A block of the kernel matrix stays in the processor's cache between the product and `exp`.
BLOCK_ROWS = 16
# Far enough down to be 0 in any sum, and above the denormal numbers that slow `exp`.
LEAST_EXPONENT = -60
# LIBSVM's default for the 48 features.
GAMMA = 1 / 48
# At the default, the sigmoid kernel gives a problem with several optima, so no two solvers need agree.
SIGMOID_GAMMA = 0.001


def features(table: Path, *options: object) -> Array:
    text = pirnakit("features", table, *options)
    return np.ascontiguousarray(pd.read_csv(io.StringIO(text), sep="\t").iloc[:, 2:], dtype=float)


def standardised(rows: Array, training: Array) -> Array:
    return np.asarray((rows - training.mean(axis=0)) / training.std(axis=0))


def summary(model: Path) -> Any:
    """The kernels, objective and convergence of a model."""
    return json.loads(pirnakit("models", model, "--json"))["stages"][-1]


def scores(table: Path, model: Path) -> Array:
    text = pirnakit("predict", table, "-m", model, "--raw")
    return np.asarray(pd.read_csv(io.StringIO(text), sep="\t")["score"])


@dataclass(frozen=True)
class FusedKernel:
    """A weighted sum of Gaussians, each on its own columns, as `summary` lists them."""

    kernels: list[dict[str, Any]]

    def factors(self, rows: Array, columns: Array) -> Iterator[tuple[Array, Array]]:
        """For each Gaussian, two matrices whose product is its logarithm.

        The product is in f64, because f32 loses near neighbours at genomic distances.
        """
        edges = np.cumsum([kernel["width"] for kernel in self.kernels])[:-1]
        for kernel, x, y in zip(self.kernels, np.hsplit(rows, edges), np.hsplit(columns, edges), strict=True):
            x, y = x * kernel["gamma"] ** 0.5, y * kernel["gamma"] ** 0.5
            left = np.c_[2 * x, np.log(kernel["weight"]) - (x * x).sum(axis=1), np.ones(len(x))]
            yield left, np.c_[y, np.ones(len(y)), -(y * y).sum(axis=1)].T.copy()

    def blocks(self, rows: Array, columns: Array) -> Iterator[tuple[slice, Array]]:
        factors = list(self.factors(rows, columns))
        for start in range(0, len(rows), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            total = np.zeros((len(rows[block]), len(columns)), np.float32)
            for left, right in factors:
                term = (left[block] @ right).astype(np.float32)
                total += np.exp(term.clip(LEAST_EXPONENT, 0, out=term), out=term)
            yield block, total

    def matrix(self, rows: Array) -> Array:
        matrix = np.empty((len(rows), len(rows)))
        for block, values in self.blocks(rows, rows):
            matrix[block] = values
        return matrix

    def decide(self, svm: SVC, training: Array, rows: Array) -> Array:
        """Decision values from the support vectors alone, which is much faster than asking LIBSVM."""
        weights = svm.dual_coef_[0].astype(np.float32)
        sums = [values @ weights for _, values in self.blocks(rows, training[svm.support_])]
        return np.asarray(np.concatenate(sums) + svm.intercept_[0])


def forms() -> dict[str, tuple[list[object], Any]]:
    """Each form of SVM, as our options and as LIBSVM's unfitted twin."""

    def two_class(ours: str, theirs: str, gamma: float = GAMMA) -> tuple[list[object], Any]:
        options = ["--kernel", ours, "--gamma", gamma, "--cost", 1, "--no-calibration"]
        return options, SVC(kernel=theirs, gamma=gamma, cache_size=2000)

    return {
        "linear": two_class("linear", "linear"),
        "polynomial": two_class("polynomial", "poly"),
        "rbf": two_class("rbf", "rbf"),
        "sigmoid": two_class("sigmoid", "sigmoid", SIGMOID_GAMMA),
        "one-class": (
            ["--one-class", "--nu", 0.5, "--gamma", GAMMA, "--no-calibration"],
            OneClassSVM(nu=0.5, gamma=GAMMA, cache_size=2000),
        ),
    }

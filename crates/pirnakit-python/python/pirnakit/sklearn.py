"""pirnakit's methods as a scikit-learn classifier whose samples are sequences."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ._calls import predict, train
from ._inputs import Path, Sequences


class PirnaClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from sequences X and labels y (1 for piRNA, 0 or -1 for any other).

    X is a list, array or Series of str, or a data frame with `sequence` and perhaps `chrom`, `start`, `end`
    and `strand`. The parameters are the options of `pirnakit train`; those left at None come from the method
    or from the training rows. Predictions are the model's own, as with `--raw`. The fitted `model_` can be
    saved, or given to `pirnakit.predict`.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        kernels: str | Iterable[str] | None = None,
        without: str | Iterable[str] | None = None,
        features: str | None = None,
        kernel: str | None = None,
        fusion: str | None = None,
        neighbours: int | None = None,
        cost: float | None = None,
        gamma: float | None = None,
        positive_weight: float | None = None,
        one_class: bool = False,
        nu: float | None = None,
        cutoff: float | None = None,
        landmarks: int | None = None,
        no_calibration: bool = False,
        match_length: bool = False,
        no_match_length: bool = False,
        assembly: Path | None = None,
        genome: Path | None = None,
        transposons: Path | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.kernels = kernels
        self.without = without
        self.features = features
        self.kernel = kernel
        self.fusion = fusion
        self.neighbours = neighbours
        self.cost = cost
        self.gamma = gamma
        self.positive_weight = positive_weight
        self.one_class = one_class
        self.nu = nu
        self.cutoff = cutoff
        self.landmarks = landmarks
        self.no_calibration = no_calibration
        self.match_length = match_length
        self.no_match_length = no_match_length
        self.assembly = assembly
        self.genome = genome
        self.transposons = transposons
        self.seed = seed
        self.threads = threads

    def fit(self, X: Sequences, y: ArrayLike) -> PirnaClassifier:
        labels = column_or_1d(y)
        self.model_ = train(X, labels, **self.get_params())
        self.classes_ = np.array([-1 if -1 in labels else 0, 1], dtype=labels.dtype)
        return self

    def predict(self, X: Sequences) -> NDArray[Any]:
        calls = self._column(X, "prediction")
        return np.take(self.classes_, calls)

    def predict_proba(self, X: Sequences) -> NDArray[np.float64]:
        probability = self._column(X, "probability")
        return np.column_stack([1 - probability, probability])

    def decision_function(self, X: Sequences) -> NDArray[np.float64]:
        return self._column(X, "score")

    def _column(self, X: Sequences, name: str) -> NDArray[Any]:
        check_is_fitted(self)
        columns = predict(
            X, self.model_, raw=True, genome=self.genome, transposons=self.transposons, threads=self.threads
        )
        return np.asarray(columns[name])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags

"""Identify piRNAs in candidate lists and small-RNA libraries.

>>> import pirnakit
>>> pirnakit.predict(["GCAUUGGUGGUUCAGUGGUAGAAUUCUCGC"])["reason"]
['tRNA fragment (tRNA-Gly)']
"""

from typing import TYPE_CHECKING

from ._calls import features, fold, predict, run, train
from ._native import VERSION, Model

__version__ = VERSION
# The estimator is left out, so that `import *` needs no scikit-learn.
__all__ = ["Model", "features", "fold", "predict", "run", "train"]

if TYPE_CHECKING:
    from .sklearn import PirnaClassifier as PirnaClassifier
else:

    def __getattr__(name: str) -> type:
        if name != "PirnaClassifier":
            raise AttributeError(f"module 'pirnakit' has no attribute {name!r}")
        from .sklearn import PirnaClassifier

        return PirnaClassifier

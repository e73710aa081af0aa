from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ._inputs import Path, References, Source

__all__ = [
    "DEFAULT_MODEL",
    "VERSION",
    "Model",
    "features",
    "fold",
    "main",
    "predict",
    "run",
    "train",
    "unread_sheets",
]

VERSION: str
DEFAULT_MODEL: str

@final
class Model:
    def __new__(cls, source: Path | bytes) -> Model: ...
    @property
    def uses_loci(self) -> bool: ...
    def save(self, path: Path) -> None: ...
    def __getnewargs__(self) -> tuple[bytes]: ...

def predict(
    source: Source, model: Model, options: dict[str, Any], references: References, threads: int | None
) -> dict[str, Any]: ...
def fold(source: Source, threads: int | None) -> dict[str, Any]: ...
def features(
    source: Source,
    training: Source | None,
    options: dict[str, Any],
    references: References,
    threads: int | None,
) -> tuple[NDArray[np.float32], list[str]]: ...
def train(
    source: Source,
    options_json: str,
    sampling: tuple[int | None, bool],
    references: References,
    threads: int | None,
) -> tuple[Model, list[str]]: ...
def run(
    reads: Sequence[tuple[str | None, list[Path]]], output: Path, options: dict[str, Any], threads: int | None
) -> str: ...
def unread_sheets(path: Path) -> str | None: ...
def main(arguments: list[str]) -> int: ...

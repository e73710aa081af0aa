"""One function for each command. Keyword arguments are the command's options, with _ for -."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._inputs import Loci, Path, References, Sequences, paths, source, warn_of_unread_sheets, words
from ._native import DEFAULT_MODEL, Model

# The command starts faster without NumPy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def predict(
    sequences: Sequences,
    model: Path | Model = DEFAULT_MODEL,
    *,
    ids: Iterable[object] | None = None,
    loci: Loci | None = None,
    raw: bool = False,
    prior: float | None = None,
    threshold: float | None = None,
    ncrna: Path | Iterable[Path] = (),
    genome: Path | None = None,
    transposons: Path | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """A verdict for each sequence: the columns id, sequence, prediction, probability, score and reason.

    `sequences` is one str, an iterable of str, a dict of id to sequence, a data frame or a `pathlib.Path`.
    `loci` has for each sequence a (chrom, start, end, strand) as in BED, a list of those, or None.
    `prior` is the share of piRNAs expected; `raw` skips the length check and the structural-RNA screen.
    """
    opened = model if isinstance(model, Model) else Model(model)
    return _native.predict(
        source(sequences, ids, loci, unused=["label"] if opened.uses_loci else ["label", "chrom"]),
        opened,
        {"raw": raw, "prior": prior, "threshold": threshold, "ncrna": paths(ncrna)},
        References(None, genome, transposons),
        threads,
    )


def fold(
    sequences: Sequences, *, ids: Iterable[object] | None = None, threads: int | None = None
) -> dict[str, Any]:
    """The columns id, sequence, structure, mfe, ensemble_energy (kcal/mol) and mfe_frequency."""
    return _native.fold(source(sequences, ids, unused=["label", "chrom"]), threads)


@overload
def features(
    sequences: Sequences, set: str = ..., *, return_names: Literal[False] = ..., **options: Any
) -> NDArray[np.float32]: ...
@overload
def features(
    sequences: Sequences, set: str = ..., *, return_names: Literal[True], **options: Any
) -> tuple[NDArray[np.float32], list[str]]: ...
def features(  # type: ignore[misc]
    sequences: Sequences,
    set: str = "seyeddokht",
    *,
    return_names: bool = False,
    loci: Loci | None = None,
    labels: Iterable[int] | None = None,
    training: Sequences | None = None,
    neighbours: int | None = None,
    kmers: str | Iterable[str] = (),
    assembly: Path | None = None,
    genome: Path | None = None,
    transposons: Path | None = None,
    threads: int | None = None,
) -> NDArray[np.float32] | tuple[NDArray[np.float32], list[str]]:
    """An array with a row for each sequence; with `return_names`, the names of its columns too.

    `set` is a method, a subset from S1 to S8, or blocks such as "ends+length". Blocks that learn are fitted
    on `training`, a labelled table, or else on the sequences themselves and their `labels`.
    """
    values, names = _native.features(
        source(sequences, loci=loci, labels=labels),
        None if training is None else source(training),
        {"set": set, "neighbours": neighbours, "kmers": words(kmers)},
        References(assembly, genome, transposons),
        threads,
    )
    return (values, names) if return_names else values


def train(
    sequences: Sequences,
    labels: Iterable[int] | None = None,
    *,
    loci: Loci | None = None,
    sample: int | None = None,
    match_length: bool = False,
    assembly: Path | None = None,
    genome: Path | None = None,
    transposons: Path | None = None,
    threads: int | None = None,
    **options: Any,
) -> Model:
    """A model of sequences labelled 1 (piRNA) or 0, or of a table or file with a `label` column.

    `options` are those of `pirnakit train`, such as method="pirpred", kernels="km,kd", cost=4 or seed=7.
    """
    chosen = {name: value for name, value in options.items() if value is not None}
    chosen |= {
        name: words(chosen[name]) for name in ("kernels", "without", "kmers", "columns") if name in chosen
    }
    model, notes = _native.train(
        source(sequences, loci=loci, labels=labels),
        # A grid search hands over NumPy's numbers, which JSON does not know.
        json.dumps(chosen, default=lambda number: number.item(), allow_nan=False),
        (sample, match_length),
        References(assembly, genome, transposons),
        threads,
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return model


def run(
    reads: Path | Iterable[Path] | Mapping[str, Path | Iterable[Path]],
    output: Path,
    *,
    genome: Path | None = None,
    transposons: Path | None = None,
    transposon_mismatches: int | None = None,
    spike_ins: Path | None = None,
    ncrna: Path | Iterable[Path] = (),
    model: Path = DEFAULT_MODEL,
    learn_model: Path | None = None,
    size_range: tuple[int, int] | None = None,
    tracks: bool = True,
    adapter: str = "auto",
    random_bases: tuple[int, int] | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Finds the piRNAs and clusters of libraries, writes the folder `output` and returns its summary.json.

    `reads` is a file for each sample, a sample sheet, or a dict of sample name to its file or lanes.
    """
    samples: list[tuple[str | None, list[Path]]]
    if isinstance(reads, Mapping):
        samples = [(str(name), paths(lanes)) for name, lanes in reads.items()]
    else:
        samples = [(None, [file]) for file in paths(reads)]
    warn_of_unread_sheets(file for _, files in samples for file in files)
    options = {
        "genome": genome,
        "transposons": transposons,
        "transposon_mismatches": transposon_mismatches,
        "spike_ins": spike_ins,
        "ncrna": paths(ncrna),
        "model": model,
        "learn_model": learn_model,
        "size_range": size_range,
        "tracks": tracks,
        "adapter": adapter,
        "random_bases": random_bases,
        "min_length": min_length,
        "max_length": max_length,
        "seed": seed,
    }
    summary: dict[str, Any] = json.loads(_native.run(samples, output, options, threads))
    for warning in summary["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return summary

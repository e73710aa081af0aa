"""The many forms in which analysts hold sequences, brought into the one that the native module takes."""

import os
import warnings
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Sequences: TypeAlias = str | os.PathLike[str] | Iterable[str]
Locus: TypeAlias = tuple[str, int, int, str]
Loci: TypeAlias = Iterable[Locus | Iterable[Locus] | None]


class Source(NamedTuple):
    """A file, or columns of equal length."""

    path: Path | None
    sequences: list[str]
    ids: list[object] | None = None
    loci: Loci | None = None
    labels: list[bool] | None = None


class References(NamedTuple):
    assembly: Path | None
    genome: Path | None
    transposons: Path | None


def source(
    sequences: Sequences,
    ids: Iterable[object] | None = None,
    loci: Loci | None = None,
    labels: Iterable[int] | None = None,
    unused: Container[str] = (),
) -> Source:
    """Columns given apart take the place of a table's own. Its `unused` columns cannot fail the call."""
    if isinstance(sequences, os.PathLike):
        if any(column is not None for column in (ids, loci, labels)):
            raise ValueError("a file brings its own ids, loci and labels")
        warn_of_unread_sheets([sequences])
        return Source(sequences, [])
    if isinstance(sequences, str) and ("." in sequences or os.sep in sequences) and os.path.isfile(sequences):
        raise ValueError(f"a str is one sequence; to read the file, give pathlib.Path({sequences!r})")
    table = {name: values for name, values in _as_table(sequences).items() if name not in unused}
    texts = _as_list(table["sequence"])

    def column(name: str, given: Iterable[Any] | None) -> list[Any] | None:
        given = table.get(name) if given is None else given
        values = None if given is None else _as_list(given)
        if values is not None and len(values) != len(texts):
            raise ValueError(f"there are {len(texts)} sequences, but {len(values)} values of {name}")
        return values

    places = _loci_of_table(table) if loci is None and "chrom" in table else column("loci", loci)
    classes = column("label", labels)
    return Source(
        None, texts, column("id", ids), places, None if classes is None else list(map(is_pirna, classes))
    )


def warn_of_unread_sheets(files: Iterable[Path]) -> None:
    for warning in filter(None, map(_native.unread_sheets, files)):
        warnings.warn(warning, stacklevel=2)


def paths(one_or_more: Path | Iterable[Path]) -> list[Path]:
    return [one_or_more] if isinstance(one_or_more, str | os.PathLike) else list(one_or_more)


def words(text_or_list: str | Iterable[str]) -> list[str]:
    """Takes "km,kd" as the command line does."""
    return text_or_list.split(",") if isinstance(text_or_list, str) else list(text_or_list)


def is_pirna(label: object) -> bool:
    if label not in (1, 0, -1):
        raise ValueError(f"{label!r} is not a label (1 for piRNA, 0 for any other)")
    return label == 1


def _as_list(values: Any) -> list[Any]:
    if isinstance(values, str | bytes):
        return [values]
    if getattr(values, "shape", ())[1:] == (1,):
        values = values[:, 0]
    # NumPy and pandas convert in bulk much faster than they iterate.
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _as_table(sequences: Any) -> dict[str, Any]:
    """Iterating over a data frame or a dict would give its column names or ids, never its sequences."""
    if hasattr(sequences, "columns") or (isinstance(sequences, Mapping) and "sequence" in sequences):
        names = sequences.columns if hasattr(sequences, "columns") else sequences
        table = {str(name).strip().lower(): sequences[name] for name in names}
        if "sequence" in table:
            return table
        if len(table) == 1:
            return {"sequence": table.popitem()[1]}
        raise ValueError(f"the table needs a column 'sequence'; it has {', '.join(table)}")
    if isinstance(sequences, Mapping):
        return {"id": sequences.keys(), "sequence": sequences.values()}
    return {"sequence": sequences}


def _loci_of_table(table: dict[str, Any]) -> Loci:
    if missing := [name for name in ("start", "end", "strand") if name not in table]:
        raise ValueError(f"the table has the column chrom, but lacks {' and '.join(missing)}")
    return zip(*(_as_list(table[name]) for name in ("chrom", "start", "end", "strand")), strict=True)

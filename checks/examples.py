"""Calls the library's example programs, and reads sequences for them."""

import gzip
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def example(name: str, *arguments: object, sequences: Iterable[str] = ()) -> list[list[str]]:
    """The rows that an example prints, given `sequences` on its standard input."""
    command = ["cargo", "run", "--quiet", "--release", "--example", name, "--", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, input=as_fasta(sequences), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def as_fasta(sequences: Iterable[str]) -> str:
    """Names each sequence by its place."""
    return "".join(f">{index}\n{sequence}\n" for index, sequence in enumerate(sequences))


def read_fasta(path: Path) -> list[tuple[str, str]]:
    """The names and upper-case DNA sequences of a gzipped FASTA file."""
    records = (
        record.partition("\n") for record in gzip.decompress(path.read_bytes()).decode().split(">")[1:]
    )
    return [(name.split()[0], "".join(bases.split()).upper().replace("U", "T")) for name, _, bases in records]


def inserts(path: Path, adapter: str | None) -> Counter[str]:
    """What precedes `adapter` in each read of a gzipped FASTQ file, with its count."""
    reads = gzip.decompress(path.read_bytes()).decode().splitlines()[1::4]
    return Counter(reads if adapter is None else (read.partition(adapter)[0] for read in reads))

"""Simulated sequences in the sizes and shapes that every command is timed on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from labelled import TABLES

BASES = np.frombuffer(b"ACGT", np.uint8)
LONGEST = 100
SCAFFOLDS = "100,000 scaffolds"


def cut(letters: np.ndarray, lengths: np.ndarray) -> list[str]:
    return [row[:length].tobytes().decode() for row, length in zip(letters, lengths, strict=True)]


def of_lengths(shortest: int, longest: int) -> Callable[[int, np.random.Generator], list[str]]:
    return lambda count, random: cut(
        random.choice(BASES, (count, longest)), random.integers(shortest, longest + 1, count)
    )


def repetitive(count: int, random: np.random.Generator) -> list[str]:
    """Tandem repeats of units of 1 to 12 bases, with one base in twenty changed."""
    places = np.arange(32) % random.integers(1, 13, (count, 1))
    letters = np.take_along_axis(random.choice(BASES, (count, 12)), places, axis=1)
    changed = np.where(random.random(letters.shape) < 0.05, random.choice(BASES, letters.shape), letters)
    return cut(changed, random.integers(24, 33, count))


def duplicated(count: int, random: np.random.Generator) -> list[str]:
    distinct = of_lengths(24, 32)(200, random)
    return [distinct[index] for index in random.integers(0, len(distinct), count)]


SHAPES = {
    "24-32 nt": of_lengths(24, 32),
    "one length": of_lengths(28, 28),
    "all lengths": of_lengths(15, LONGEST),
    "repetitive": repetitive,
    "duplicated": duplicated,
    SCAFFOLDS: of_lengths(24, 32),
}


class Input:
    """One set of sequences as a list, as FASTA, and as a labelled table at loci near real human ones."""

    def __init__(self, shape: str, count: int, folder: Path) -> None:
        random = np.random.default_rng(count)
        self.sequences = SHAPES[shape](count, random)
        rows = pd.read_csv(TABLES["hg38"], sep="\t").query("start > 1000")
        rows = rows.sample(count, replace=True, random_state=1).drop(columns="class")
        rows["id"], rows["sequence"] = [f"s{row}" for row in range(count)], self.sequences
        rows["start"] -= random.integers(LONGEST, 1000, count)
        if shape == SCAFFOLDS:
            # Every other row keeps its chromosome, so that the table still passes for human.
            names = [f"scaffold_{number}" for number in random.integers(0, 100_000, count)]
            rows["chrom"] = np.where(np.arange(count) % 2, names, rows["chrom"])
        rows["end"] = rows["start"] + rows["sequence"].str.len()
        # Copies of a sequence must agree on their label.
        rows["label"] = rows.groupby("sequence")["label"].transform("first")
        self.frame, self.fasta, self.table = rows, folder / "input.fa", folder / "input.tsv"
        self.fasta.write_text("".join(">" + rows["id"] + "\n" + rows["sequence"] + "\n"))
        rows.to_csv(self.table, sep="\t", index=False)

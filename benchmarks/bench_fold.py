"""Folding against ViennaRNA: the MFE and the partition function, without pair probabilities."""

import platform
import random
import time
from functools import partial

import RNA  # type: ignore[import-untyped]
from harness import SCRATCH, Figure, avx2_alone, best_seconds, pirnakit, ratio

# Shortest and longest length, our sequences, and how many of them ViennaRNA folds.
SHAPES = {
    "24-32 nt": (24, 32, 500_000, 5_000),
    "100 nt": (100, 100, 10_000, 200),
    "15-300 nt, all lengths": (15, 300, 1_000, 100),
    "one of 2,000 nt": (2_000, 2_000, 1, 1),
}
HEADLINES = ("24-32 nt", "100 nt")


def viennarna_seconds(sequences: list[str]) -> float:
    """Its folding calls alone, without start-up, input or output."""
    model = RNA.md()
    model.compute_bpp = 0
    start = time.perf_counter()
    for sequence in sequences:
        compound = RNA.fold_compound(sequence, model)
        compound.exp_params_rescale(compound.mfe()[1])
        compound.pf()
    return time.perf_counter() - start


def measure(shape: str) -> list[Figure]:
    shortest, longest, count, sample = SHAPES[shape]
    generator = random.Random(1)
    sequences = [
        "".join(generator.choices("ACGU", k=generator.randint(shortest, longest))) for _ in range(count)
    ]
    fasta = SCRATCH / "fold.fa"
    fasta.write_text("".join(f">s{index}\n{sequence}\n" for index, sequence in enumerate(sequences)))
    fold = partial(pirnakit, "fold", fasta, "-o", SCRATCH / "fold.tsv")

    peer = min(viennarna_seconds(sequences[:sample]) for _ in range(2)) * count / sample
    ours = best_seconds(fold)
    figures = [ratio(f"fold {shape}, against ViennaRNA {RNA.__version__}", peer, ours)]
    if shape in HEADLINES:
        figures.append(
            ratio(f"fold {shape}, two threads against one", ours, best_seconds(partial(fold, threads=2)))
        )
    if shape in HEADLINES and platform.machine() == "x86_64":
        with avx2_alone():
            figures.append(ratio(f"fold {shape}, AVX2 alone, against ViennaRNA", peer, best_seconds(fold)))
    return figures


def run() -> list[Figure]:
    return [figure for shape in SHAPES for figure in measure(shape)]

"""Prediction by every method against LIBSVM with 6,000 support vectors of 47 features.

Each model is trained at the larger of the papers' sizes, 7,500 human rows a class. Our time is the
whole process, from text to verdicts; LIBSVM's is its kernel sums alone. Both are CPU time on one thread.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, SCRATCH, Figure, best_seconds, pirnakit
from sklearn.svm import SVC

TABLE = DATA / "labelled" / "human_hg38.tsv.gz"
OUR_ROWS, PEER_ROWS, ROUNDS = 200_000, 3_000, 3
LOCATED = ("--assembly", "hg38")
# How each model is trained; the built-in one is not.
MODELS = {
    "the default model": None,
    "default, with loci": LOCATED,
    "pirpred": ("--method", "pirpred", *LOCATED),
    "seyeddokht": ("--method", "seyeddokht"),
    "zhang": ("--method", "zhang"),
    "pibomd": ("--method", "pibomd"),
}


def cpu_seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        times = os.times()
        return time.process_time() + times.children_user + times.children_system

    start = clock()
    work()
    return clock() - start


def libsvm() -> Callable[[], object]:
    """With labels at random and a tiny C, every training row becomes a support vector."""
    generator = np.random.default_rng(1)
    svm = SVC(C=1e-3).fit(generator.normal(size=(6000, 47)), np.arange(6000) % 2)
    assert svm.support_vectors_.shape == (6000, 47)
    return partial(svm.predict, generator.normal(size=(PEER_ROWS, 47)))


def write_candidates() -> tuple[Path, Path]:
    """Simulated sequences of 26 to 31 nt, as FASTA and as a table with loci near the training rows'."""
    generator = np.random.default_rng(1)
    rows = pd.read_csv(TABLE, sep="\t").query("start > 1000").sample(OUR_ROWS, replace=True, random_state=1)
    letters = generator.choice(np.frombuffer(b"ACGT", np.uint8), size=(OUR_ROWS, 31))
    lengths = generator.integers(26, 32, OUR_ROWS)
    rows["id"] = [f"s{row}" for row in range(OUR_ROWS)]
    rows["sequence"] = [bytes(row[:length]).decode() for row, length in zip(letters, lengths, strict=True)]
    rows["start"] -= generator.integers(10, 1000, OUR_ROWS)
    rows["end"] = rows["start"] + lengths
    fasta, table = SCRATCH / "candidates.fa", SCRATCH / "candidates.tsv"
    fasta.write_text("".join(">" + rows["id"] + "\n" + rows["sequence"] + "\n"))
    rows.drop(columns=["label", "class"]).to_csv(table, sep="\t", index=False)
    return fasta, table


def run() -> list[Figure]:
    peer, (fasta, table) = libsvm(), write_candidates()
    one, model = SCRATCH / "one.fa", SCRATCH / "method.model"
    one.write_text(">one\nTGAGAACACATGGACACAGGAAGGGGAA\n")
    figures = [
        Figure(
            "one sequence, the default model", 1e3 * best_seconds(partial(pirnakit, "predict", one), 10), "ms"
        )
    ]
    for name, training in MODELS.items():
        if training:
            pirnakit("train", TABLE, "--sample", 7500, *training, "-o", model, threads=os.cpu_count() or 1)
        inputs = [
            table if training and "--assembly" in training else fasta,
            *(["-m", model] if training else []),
        ]
        predict = partial(pirnakit, "predict", *inputs, "-o", SCRATCH / "verdicts.tsv")
        rounds = [(cpu_seconds(peer) / PEER_ROWS, cpu_seconds(predict) / OUR_ROWS) for _ in range(ROUNDS)]
        theirs, ours = (1e6 * min(times) for times in zip(*rounds, strict=True))
        readings = f"{theirs:.0f} against {ours:.2f} µs a sequence"
        figures.append(Figure(f"predict with {name}, against LIBSVM", theirs / ours, "x", readings))
    return figures

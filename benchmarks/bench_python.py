"""The Python package against the command. It builds and installs the package first."""

import importlib
import random
import statistics
import subprocess
import sys
import timeit
from functools import cache, partial
from typing import Any

from harness import ROOT, SCRATCH, Figure, best_seconds, pirnakit

SEQUENCES = 1_000_000
TURNS = 5
SINGLE_CALLS = 2_000


@cache
def installed_package() -> Any:
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", ROOT], check=True)
    importlib.invalidate_caches()
    return importlib.import_module("pirnakit")


def run() -> list[Figure]:
    predict = installed_package().predict
    generator = random.Random(1)
    sequences = ["".join(generator.choices("ACGT", k=generator.randint(24, 32))) for _ in range(SEQUENCES)]
    fasta = SCRATCH / "python.fa"
    fasta.write_text("".join(f">s{index}\n{sequence}\n" for index, sequence in enumerate(sequences)))

    figures = []
    for threads in (1, 2):
        in_python = partial(predict, sequences, threads=threads)
        command = partial(pirnakit, "predict", fasta, "-o", SCRATCH / "python.tsv", threads=threads)
        turns = [(best_seconds(in_python, 1), best_seconds(command, 1)) for _ in range(TURNS)]
        ours, commands = map(min, zip(*turns, strict=True))
        name = f"Python's time over the command's, a million sequences, -t {threads}"
        figures.append(Figure(name, ours / commands, "x", f"{ours:.3f} s against {commands:.3f} s"))
    calls = timeit.repeat(partial(predict, sequences[:1]), number=1, repeat=SINGLE_CALLS)
    return [*figures, Figure("Python call on one sequence, median", 1000 * statistics.median(calls), "ms")]

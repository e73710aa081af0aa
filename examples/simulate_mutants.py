"""Simulates a piRNA mutant and its control from each raw NEBNext library, for docs/tutorials/mutants.md.

Usage: simulate_mutants.py READS.fq.gz...   Writes control_N.fq and mutant_N.fq in the current folder.
"""

import gzip
import random
import sys

ADAPTER = "AGATCGGAAGAGC"
PIRNA_SIZES = range(24, 30)
SHARE_LOST = 0.8


def split(library: str, number: int) -> None:
    draw = random.Random(number).random
    with (
        gzip.open(library, "rt") as lines,
        open(f"control_{number}.fq", "x") as control,
        open(f"mutant_{number}.fq", "x") as mutant,
    ):
        for record in zip(lines, lines, lines, lines, strict=True):
            if draw() < 0.5:
                control.writelines(record)
            elif record[1].find(ADAPTER) not in PIRNA_SIZES or draw() >= SHARE_LOST:
                mutant.writelines(record)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for number, library in enumerate(sys.argv[1:], start=1):
        split(library, number)

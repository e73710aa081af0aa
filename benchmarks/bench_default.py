"""Training the default method on simulated rows, up to a million, on two threads."""

from pathlib import Path

import numpy as np
import pandas as pd
from harness import SCRATCH, Figure, seconds_and_peak_megabytes


def simulate(count: int, path: Path) -> None:
    """Simulated rows of 24 to 31 nt on chr1. Most piRNAs start with U and lie in one of 500 clusters."""
    generator = np.random.default_rng(1)
    is_pirna = generator.random(count) < 0.5
    letters = generator.choice(np.frombuffer(b"ACGT", np.uint8), size=(count, 31))
    letters[is_pirna & (generator.random(count) < 0.7), 0] = ord("T")
    in_cluster = 400_000 * generator.integers(0, 500, count) + generator.integers(0, 30_000, count)
    is_clustered = is_pirna & (generator.random(count) < 0.8)
    lengths = generator.integers(24, 32, count)
    columns = {
        "sequence": [bytes(row[:length]).decode() for row, length in zip(letters, lengths, strict=True)],
        "label": is_pirna.astype(int),
        "chrom": "chr1",
        "start": np.where(is_clustered, in_cluster, generator.integers(0, 200_000_000, count)),
    }
    pd.DataFrame(columns).to_csv(path, sep="\t", index=False)


def run() -> list[Figure]:
    table, figures = SCRATCH / "simulated.tsv", []
    for count in (250_000, 1_000_000):
        simulate(count, table)
        training = ["train", table, "--assembly", "hg38", "-o", SCRATCH / "simulated.model"]
        seconds, megabytes = seconds_and_peak_megabytes(*training, threads=2)
        figures.append(
            Figure(f"train on {count:,} located rows, two threads", seconds, "s", f"{megabytes:.0f} MB")
        )
    return figures

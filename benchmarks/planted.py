"""A simulated genome with planted piRNA clusters, repeats and contaminants, and libraries drawn from it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
LETTERS = np.frombuffer(b"ACGT", dtype=np.uint8)
A, T = 0, 3
PIRNA_SIZES, FRAGMENT_SIZES, SIRNA_SIZES = (24, 30), (18, 36), (21, 21)


@dataclass(frozen=True)
class Source:
    """A stretch that gives reads."""

    start: int
    end: int
    kind: str
    """uni-strand, dual-strand or divergent."""
    weight: float
    sizes: tuple[int, int] = PIRNA_SIZES
    first_u: float = 0.75
    """The share of reads that are made to begin with U, beyond those that do by chance."""


class Planted:
    """Clusters of 2 to 200 kb whose densities differ thirtyfold; some lie only 10 kb apart.

    Repeats cover a fifth of the genome, inside clusters too. Of the reads, 60% come from clusters, 10% from
    repeat copies anywhere, 15% from degraded genes, 5% from siRNA loci, 5% from a few tall stacks, and 5% are
    piRNA-like reads from all over the genome.
    """

    def __init__(self, megabases: int, seed: int = 1) -> None:
        self.random = random = np.random.default_rng(seed)
        self.bases = random.integers(0, 4, megabases * 10**6, dtype=np.uint8)
        repeats = self._plant_repeats()
        self.clusters: list[Source] = []
        genes, sirnas, stacks = [], [], []
        at = 50_000
        while at < len(self.bases) - 1_000_000:
            for _ in range(random.choice([1, 1, 2])):
                length = int(2000 * 100 ** random.random())
                kind = str(random.choice(["uni-strand", "dual-strand", "divergent"]))
                self.clusters.append(Source(at, at + length, kind, length * 30 ** random.random()))
                at += length + 10_000
            for _ in range(3):
                at += int(random.integers(50_000, 200_000))
                end = at + int(random.integers(2000, 20_000))
                genes.append(Source(at, end, "uni-strand", 100 ** random.random(), FRAGMENT_SIZES, 0))
            sirnas.append(Source(at + 40_000, at + 44_000, "dual-strand", 1, SIRNA_SIZES, 0.3))
            stacks.append(Source(at + 60_000, at + 60_040, "uni-strand", 1, (22, 26), 1))
            at += 90_000
        everywhere = [Source(100, len(self.bases) - 100, "dual-strand", 1)]
        self.mixture = [
            (0.6, self.clusters),
            (0.1, repeats),
            (0.15, genes),
            (0.05, sirnas),
            (0.05, stacks),
            (0.05, everywhere),
        ]

    def _plant_repeats(self) -> list[Source]:
        random, copies = self.random, []
        families = [random.integers(0, 4, random.integers(300, 5000), dtype=np.uint8) for _ in range(30)]
        abundance = 100 ** random.random(len(families))
        for _ in range(len(self.bases) // 5 // 2650):
            copy = families[random.choice(len(families), p=abundance / abundance.sum())].copy()
            changed = random.random(len(copy)) < random.uniform(0, 0.1)
            copy[changed] = (copy[changed] + random.integers(1, 4, changed.sum())) % 4
            start = int(random.integers(100, len(self.bases) - 5100))
            self.bases[start : start + len(copy)] = copy
            copies.append(Source(start, start + len(copy), "dual-strand", len(copy)))
        return copies

    def write_genome(self, path: Path) -> None:
        path.write_bytes(b">simulated\n" + LETTERS[self.bases].tobytes() + b"\n")

    def write_reads(self, path: Path, reads: int) -> None:
        """Writes so many reads as collapsed FASTA."""
        drawn = []
        for share, sources in self.mixture:
            weights = np.array([source.weight for source in sources])
            counts = self.random.multinomial(int(share * reads), weights / weights.sum())
            drawn += [self._draw(source, count) for source, count in zip(sources, counts, strict=True)]
        keys, counts = np.unique(np.concatenate(drawn), return_counts=True)
        plus, minus = LETTERS[self.bases].tobytes(), LETTERS[3 - self.bases[::-1]].tobytes()
        with path.open("wb") as fasta:
            for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
                first = len(plus) - 1 - (key >> 7) if key & 64 else key >> 7
                fasta.write(
                    b">r_x%d\n%s\n" % (count, (minus if key & 64 else plus)[first : first + (key & 63)])
                )

    def _draw(self, source: Source, count: int) -> Ints:
        """Reads as numbers: the 5' end, then a bit for the minus strand, then six for the length."""
        random = self.random
        first = random.integers(source.start, source.end, count)
        is_minus = random.random(count) < (0.5 if source.kind == "dual-strand" else 0.04)
        is_minus ^= (
            first < (source.start + source.end) // 2 if source.kind == "divergent" else source.start % 2 == 1
        )
        seeking = np.flatnonzero(random.random(count) < source.first_u)
        for _ in range(30):
            seeking = seeking[self.bases[first[seeking]] != np.where(is_minus[seeking], A, T)]
            first[seeking] += 1
        lengths = random.integers(source.sizes[0], source.sizes[1] + 1, count)
        return np.asarray(first << 7 | is_minus.astype(np.int64) << 6 | lengths, dtype=np.int64)

    def f1(self, bed: Path) -> float:
        return per_base_f1(
            [("simulated", cluster.start, cluster.end) for cluster in self.clusters], read_bed(bed)
        )


Interval = tuple[str, int, int]


def read_bed(path: Path) -> list[Interval]:
    return [(row[0], int(row[1]), int(row[2])) for row in map(str.split, path.read_text().splitlines())]


def overlap(a: Interval, b: Interval) -> int:
    return max(0, min(a[2], b[2]) - max(a[1], b[1])) if a[0] == b[0] else 0


def per_base_f1(truth: list[Interval], called: list[Interval]) -> float:
    shared = sum(overlap(a, b) for a in truth for b in called)
    return 2 * shared / sum(end - start for _, start, end in truth + called)

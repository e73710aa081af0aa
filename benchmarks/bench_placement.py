"""Placing reads against bowtie, placing at scale, and the screen.

The simulated genome has PIRNAKIT_MEGABASES million bases: 300 unless set, and 3000 for a mammal's.
"""

import gzip
import os
import subprocess
from pathlib import Path

from harness import DATA, ROOT, SCRATCH, Figure, best_seconds, ratio

EXAMPLES = ROOT / "target" / "release" / "examples"
GENOME = DATA / "fly_dm3" / "genome.fa.gz"
MEGABASES = int(os.environ.get("PIRNAKIT_MEGABASES", "300"))


def call(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True, check=True)


def steps(report: str) -> dict[str, float]:
    """The figures that an example writes to standard error."""
    return {name: float(value) for name, value in (line.split("\t") for line in report.splitlines())}


def distinct_ovary_reads() -> tuple[Path, int]:
    raw = gzip.decompress((DATA / "reads" / "fly_ovary.fq.gz").read_bytes()).decode().splitlines()[1::4]
    reads = [
        read
        for read in dict.fromkeys(read.partition("AGATCGGAAG")[0] for read in raw)
        if 18 <= len(read) <= 40
    ]
    path = SCRATCH / "ovary_distinct.fa"
    path.write_text("".join(f">{index}\n{read}\n" for index, read in enumerate(reads)))
    return path, len(reads)


def against_bowtie(reads: Path) -> Figure:
    index = SCRATCH / "placement_dm3"
    if not index.with_suffix(".rev.2.ebwt").exists():
        call("bowtie-build", "--quiet", GENOME, index)
    peer = ["bowtie", "-v", 1, "-a", "--best", "--strata", "-f", "-x", index, reads]
    ours = [EXAMPLES / "place_reads", "hits", GENOME, reads, 1]
    rows = (line.split("\t") for line in call(*peer).stdout.splitlines())
    expected = sorted(f"{row[0]}\t{row[2]}\t{row[3]}\t{row[1]}\t{row[7].count('>')}" for row in rows)
    if sorted(call(*ours).stdout.splitlines()) != expected:
        raise RuntimeError("the hits differ from bowtie's")
    name = "Placing distinct ovary reads, against bowtie with its index built"
    return ratio(name, best_seconds(lambda: call(*peer)), best_seconds(lambda: call(*ours)))


def at_scale() -> list[Figure]:
    folder = SCRATCH / f"simulated_{MEGABASES}"
    if not (folder / "reads.fq.gz").exists():
        call(EXAMPLES / "simulate_library", folder, MEGABASES)
    command = [EXAMPLES / "place_reads", "time", folder / "genome.fa", folder / "distinct.fa", 2]
    measured = steps(call("time", "-f", "seconds\t%e\nkilobytes\t%M", *command).stderr)
    name = f"Placing on a simulated {MEGABASES} Mb genome, two threads"
    return [
        Figure(name, measured["seconds"], "s", f"{measured['hits']:,.0f} hits"),
        Figure(f"{name}: peak memory", measured["kilobytes"] / 1024, "MB"),
    ]


def run() -> list[Figure]:
    call("cargo", "build", "--quiet", "--release", "--examples")
    reads, count = distinct_ovary_reads()
    seconds = min(steps(call(EXAMPLES / "screen_reads", reads).stderr)["screening"] for _ in range(3))
    screen = Figure("Screening distinct ovary reads, loading included", count / seconds / 1e6, "M/s")
    return [against_bowtie(reads), *at_scale(), screen]

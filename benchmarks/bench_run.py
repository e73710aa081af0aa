"""`pirnakit run` against cutadapt, bowtie and samtools; clusters against published and planted ones.

The job at scale has a genome of PIRNAKIT_MEGABASES million bases: 300 unless set, and 3000 for a mammal's.
"""

import gzip
import platform
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from bench_placement import EXAMPLES, MEGABASES, call
from harness import (
    DATA,
    SCRATCH,
    Figure,
    avx2_alone,
    best_seconds,
    pirnakit,
    ratio,
    seconds_and_peak_megabytes,
)
from planted import Planted, per_base_f1, read_bed

FOLDER = SCRATCH / "run"
GENOME = DATA / "fly_dm3/genome.fa.gz"
OVARY = DATA / "reads/fly_ovary.fq.gz"
OVARY_BAM = DATA / "fly_dm3/ovary.bam"


def shell(command: str) -> None:
    subprocess.run(command, shell=True, cwd=FOLDER, capture_output=True, check=True)


def in_turns(name: str, peer: str, arguments: list[object]) -> Iterator[Figure]:
    """The best time of each side. They take turns, so that a busy spell cannot fall on one alone."""
    ours = partial(pirnakit, "run", *arguments)
    turns = [(best_seconds(partial(shell, peer), 1), best_seconds(ours, 1)) for _ in range(4)]
    peer_seconds, our_seconds = map(min, zip(*turns, strict=True))
    yield ratio(name, peer_seconds, our_seconds)
    if platform.machine() == "x86_64":
        with avx2_alone():
            seconds = best_seconds(ours)
        yield ratio("  the same with AVX2 alone", peer_seconds, seconds)


def speed() -> list[Figure]:
    if not (FOLDER / "dm3.rev.2.ebwt").exists():
        (FOLDER / "dm3.fa").write_bytes(gzip.decompress(GENOME.read_bytes()))
        shell("bowtie-build dm3.fa dm3")
    peers = (
        f"'{sys.executable}' -m cutadapt -a AGATCGGAAGAGCACACGTCT --discard-untrimmed -m 18 -M 40"
        f" -o cut.fq '{OVARY}'"
        " && bowtie -v 1 -a -m 50 --best --strata -S --no-unal -x dm3 cut.fq > hits.sam"
        " && samtools sort -o hits.bam hits.sam"
    )
    return [
        *in_turns(
            "raw ovary reads to all outputs, against cutadapt, bowtie and samtools",
            peers,
            [OVARY, "--genome", GENOME, "-o", FOLDER / "ovary"],
        ),
        *in_turns(
            "ovary BAM to all outputs, against samtools sort",
            f"samtools sort -o sorted.bam '{OVARY_BAM}'",
            [OVARY_BAM, "-o", FOLDER / "bam"],
        ),
    ]


def published_clusters() -> list[Figure]:
    published, figures = read_bed(DATA / "fly_dm3/brennecke2007_clusters.bed"), []
    for name, files in [("ovary", [OVARY]), ("embryos", sorted(DATA.glob("reads/fly_embryo_*")))]:
        pirnakit("run", *files, "--genome", GENOME, "-o", FOLDER / name)
        called = read_bed(FOLDER / name / "clusters.bed")
        f1 = per_base_f1(published, called)
        figures.append(
            Figure(f"per-base F1 on Brennecke's clusters, {name}", f1, "", f"{len(called)} called")
        )
    return figures


def planted_clusters() -> list[Figure]:
    planted, figures = Planted(megabases=40, seed=3), []
    planted.write_genome(FOLDER / "planted.fa")
    for millions in (2, 50):
        planted.write_reads(FOLDER / "reads.fa", millions * 10**6)
        pirnakit(
            "run", FOLDER / "reads.fa", "--genome", FOLDER / "planted.fa", "-o", FOLDER / "planted", threads=2
        )
        bed = FOLDER / "planted/clusters.bed"
        readings = f"{len(read_bed(bed))} called, {len(planted.clusters)} planted"
        figures.append(
            Figure(
                f"per-base F1 on simulated clusters, {millions} million reads", planted.f1(bed), "", readings
            )
        )
    return figures


def at_scale() -> list[Figure]:
    call("cargo", "build", "--quiet", "--release", "--example", "simulate_library")
    figures = []
    for suffix, scaffolds in [("", []), (" in 100,000 scaffolds", [100_000])]:
        folder = SCRATCH / "_".join(map(str, ["simulated", MEGABASES, *scaffolds]))
        if not (folder / "reads.fq.gz").exists():
            call(EXAMPLES / "simulate_library", folder, MEGABASES, *scaffolds)
        arguments = [folder / "reads.fq.gz", "--genome", folder / "genome.fa", "-o", FOLDER / "scale"]
        seconds, megabytes = seconds_and_peak_megabytes("run", *arguments, threads=2)
        name = f"a simulated {MEGABASES} Mb genome{suffix}, two threads"
        figures.append(Figure(name, seconds, "s", f"{megabytes:,.0f} MB at the peak"))
        if not scaffolds:
            one, _ = seconds_and_peak_megabytes("run", *arguments)
            figures.append(ratio("  two threads against one", one, seconds))
    return figures


def run() -> list[Figure]:
    FOLDER.mkdir(exist_ok=True)
    return speed() + published_clusters() + planted_clusters() + at_scale()

"""Every command and method through the command line, Python and the page, at many sizes and shapes.

Each line gives the time on one thread, and what a second thread gains. There is no peer here: a gap
shows as a time out of line with its neighbours. PIRNAKIT_JOBS="a;b" keeps the lines that hold a or b.
"""

import gzip
import os
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from bench_python import installed_package
from bench_serve import milliseconds, serving
from harness import DATA, SCRATCH, Figure, best_seconds, pirnakit
from labelled import TABLES
from shapes import SHAPES, Input

FOLDER = SCRATCH / "shapes"
OUTPUT = FOLDER / "output"
GENOME = DATA / "fly_dm3/genome.fa.gz"
LOCATED = ("--assembly", "hg38")
METHODS = {
    "default with loci": LOCATED,
    "pirpred": ("--method", "pirpred", *LOCATED),
    "seyeddokht": ("--method", "seyeddokht"),
    "zhang": ("--method", "zhang"),
    "pibomd": ("--method", "pibomd"),
}
INPUTS = [("24-32 nt", 1), ("24-32 nt", 1000), ("24-32 nt", 10**6)]
INPUTS += [(shape, 100_000) for shape in SHAPES]
# Labels that say nothing are the hardest case for an SVM, and its time grows with the square of the rows.
TRAINING_INPUTS = [("24-32 nt", 1000), *((shape, 4000) for shape in SHAPES), ("24-32 nt", 10**6)]
WORDS = os.environ.get("PIRNAKIT_JOBS", "").split(";")

# Does the job on so many threads.
Work = Callable[..., object]


def timed(jobs: dict[str, Work], what: str) -> Iterator[Figure]:
    for name, work in jobs.items():
        if any(word in f"{name}: {what}" for word in WORDS):
            one, two = (best_seconds(partial(work, threads=threads), 1) for threads in (1, 2))
            if one < 2:
                one, two = (best_seconds(partial(work, threads=threads), 2) for threads in (1, 2))
            yield Figure(f"{name}: {what}", 1000 * one, "ms", f"two threads {one / two:.2f}x")


def command(*arguments: object) -> Work:
    return partial(pirnakit, *arguments, "-o", OUTPUT.with_suffix(f".{arguments[0]}"))


def on_sequences(data: Input, package: Any, pages: dict[int, str]) -> dict[str, Work]:
    def post(path: str, threads: int) -> None:
        milliseconds(pages[threads] + path, data.fasta.read_bytes())

    jobs = {"predict": command("predict", data.fasta), "fold": command("fold", data.fasta)}
    for name, options in METHODS.items():
        source = data.table if "--assembly" in options else data.fasta
        jobs[f"predict, {name}"] = command("predict", source, "-m", FOLDER / f"{name}.model")
    return jobs | {
        "features": command("features", data.fasta, "--set", "seyeddokht"),
        "evaluate -m": partial(pirnakit, "evaluate", data.table, "-m", "animal"),
        "run": command("run", data.fasta, "--genome", GENOME),
        "run without a genome": command("run", data.fasta),
        "negatives": command(
            *("negatives", "--genome", GENOME, "--exons", DATA / "fly_dm3/refseq_genes.bed.gz"),
            *("--count", len(data.sequences)),
        ),
        "Python predict": partial(package.predict, data.sequences),
        "Python predict, a frame with loci": partial(package.predict, data.frame, "pirpred-hg38"),
        "Python fold": partial(package.fold, data.sequences),
        "Python features": partial(package.features, data.sequences),
        "Python run": partial(package.run, data.fasta, OUTPUT, genome=GENOME),
        "page": partial(post, "verdicts.html"),
        "page download": partial(post, "verdicts.tsv"),
    }


def on_labels(data: Input, package: Any) -> dict[str, Work]:
    bare = FOLDER / "bare.tsv"
    data.frame[["id", "sequence", "label"]].to_csv(bare, sep="\t", index=False)
    jobs: dict[str, Work] = {"Python train": partial(package.train, data.sequences, data.frame["label"])}
    for name, options in {"default": (), **METHODS}.items():
        source = data.table if "--assembly" in options else bare
        jobs[f"train, {name}"] = command("train", source, *options)
    if len(data.sequences) < 10**6:
        jobs["evaluate"] = partial(pirnakit, "evaluate", data.table, *LOCATED)
    return jobs


def cohorts() -> Iterator[Figure]:
    """Real ovary reads, dealt out to 100 samples; and the same genome, cut into 100,000 scaffolds."""
    lines = gzip.decompress((DATA / "reads/fly_ovary.fq.gz").read_bytes()).splitlines(keepends=True)
    reads = [b"".join(lines[first : first + 4]) for first in range(0, len(lines), 4)]
    samples = [FOLDER / f"sample_{number}.fq" for number in range(100)]
    for number, path in enumerate(samples):
        path.write_bytes(b"".join(random.Random(number).sample(reads, 50_000)))
    (joined := FOLDER / "joined.fq").write_bytes(b"".join(path.read_bytes() for path in samples))
    text = gzip.decompress(GENOME.read_bytes()).splitlines()
    bases = b"".join(line for line in text if not line.startswith(b">"))
    size, scaffolds = len(bases) // 100_000, FOLDER / "scaffolds.fa"
    scaffolds.write_bytes(
        b"".join(b">s%d\n%s\n" % (at, bases[at * size : (at + 1) * size]) for at in range(100_000))
    )
    references = ("--transposons", DATA / "fly_dm3/transposons.fa.gz", "--genome")
    jobs = {
        "run, one sample": command("run", joined, *references, GENOME),
        "run, 100 samples": command("run", *samples, *references, GENOME),
        "run, 100 samples, no genome": command("run", *samples),
        "run, one sample, 100,000 scaffolds": command("run", joined, *references, scaffolds),
        "run, 100 samples, 100,000 scaffolds": command("run", *samples, *references, scaffolds),
    }
    yield from timed(jobs, "5 million raw reads")
    pirnakit("run", joined, "-o", OUTPUT)
    placing = command(
        "predict", OUTPUT / "pirnas.fa", "--genome", GENOME, "--clusters", FOLDER / "clusters.bed"
    )
    yield from timed({"predict --genome --clusters": placing}, "the ovary's piRNAs")


def run() -> Iterator[Figure]:
    FOLDER.mkdir(exist_ok=True)
    package = installed_package()
    # Simulated sequences earn warnings about the library.
    warnings.simplefilter("ignore", UserWarning)
    for name, options in METHODS.items():
        pirnakit(
            "train", TABLES["hg38"], "--sample", 2500, *options, "-o", FOLDER / f"{name}.model", threads=2
        )
    with ExitStack() as servers:
        pages = {n: servers.enter_context(serving("--threads", n, "--max-megabytes", 64)) for n in (1, 2)}
        for shape, count in INPUTS:
            data = Input(shape, count, FOLDER)
            yield from timed(on_sequences(data, package, pages), f"{count:,}, {shape}")
    for shape, count in TRAINING_INPUTS:
        yield from timed(on_labels(Input(shape, count, FOLDER), package), f"{count:,}, {shape}")
    yield from cohorts()

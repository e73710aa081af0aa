"""piRPred against a NumPy kernel matrix fed to LIBSVM; its memory; its accuracy at the paper's sizes.

The peer is given its features and γ free. Our clock is the whole process.
"""

import platform
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from harness import SCRATCH, Figure, avx2_alone, best_seconds, pirnakit, ratio, seconds_and_peak_megabytes
from labelled import TABLES, draw, evaluate_pirpred
from libsvm_peer import FusedKernel, features, scores, summary
from sklearn.svm import SVC

TRAINING, CANDIDATES, MODEL = (SCRATCH / f"pirpred.{name}" for name in ("training", "candidates", "model"))
METHOD = ("--method", "pirpred", "--assembly", "hg38")
SINGLE_FIT = ("--fusion", "mean", "--cost", 1, "--no-calibration")
CANDIDATE_ROWS = 200_000
# The peer's time grows with the rows, so it predicts only these.
PEER_ROWS = 40_000


def write_candidates() -> None:
    """Simulated: real rows, each moved a little and changed at two bases, so that none repeats."""
    random = np.random.default_rng(1)
    rows = pd.read_csv(TABLES["hg38"], sep="\t").sample(CANDIDATE_ROWS, replace=True, random_state=1)
    shift = np.minimum(random.integers(0, 500, len(rows)), rows.start)
    rows = rows.assign(id=np.arange(len(rows)), start=rows.start - shift, end=rows.end - shift)
    for _ in range(2):
        changes = zip(
            rows.sequence, random.integers(1, 16, len(rows)), random.integers(0, 4, len(rows)), strict=True
        )
        rows["sequence"] = [old[:at] + "ACGT"[base] + old[at + 1 :] for old, at, base in changes]
    rows.drop(columns=["label", "class"]).to_csv(CANDIDATES, sep="\t", index=False)


def against(name: str, peer_seconds: float, work: Callable[[], object]) -> Iterator[Figure]:
    yield ratio(name, peer_seconds, best_seconds(work, 5))
    if platform.machine() == "x86_64":
        with avx2_alone():
            seconds = best_seconds(work)
        yield ratio(f"{name}, ours with AVX2 alone", peer_seconds, seconds)


def speed() -> Iterator[Figure]:
    labels = draw("hg38", TRAINING, positives=6000, negatives=6000).label
    write_candidates()
    train = partial(pirnakit, "train", TRAINING, *METHOD, "-o", MODEL)
    tuned_seconds = best_seconds(train)
    train(*SINGLE_FIT)
    kernel, svm = FusedKernel(summary(MODEL)["kernels"]), SVC(kernel="precomputed", cache_size=2000)
    training = features(TRAINING, "--set", "pirpred", "--assembly", "hg38")
    peer_seconds = best_seconds(lambda: svm.fit(kernel.matrix(training), labels), 2)
    yield from against("train on 12,000 rows, one fit", peer_seconds, partial(train, *SINGLE_FIT))
    yield ratio("GMKL, tuning and calibration, against the peer's one fit", peer_seconds, tuned_seconds)

    unseen = features(CANDIDATES, "--set", "pirpred", "--assembly", "hg38", "--training", TRAINING)
    decide = partial(kernel.decide, svm, training, unseen[:PEER_ROWS])
    expected, peer_seconds = decide(), best_seconds(decide) * CANDIDATE_ROWS / PEER_ROWS
    predict = partial(pirnakit, "predict", CANDIDATES, "-m", MODEL, "-o", SCRATCH / "pirpred.tsv")
    yield from against("predict 200,000 located rows", peer_seconds, predict)
    yield ratio(
        "the same without the screen, which the peer lacks",
        peer_seconds,
        best_seconds(partial(predict, "--raw"), 5),
    )
    agreement = np.mean((scores(CANDIDATES, MODEL)[:PEER_ROWS] > 0) == (expected > 0))
    yield Figure("verdicts equal to the peer's", 100 * agreement, "%")


def memory() -> Iterator[Figure]:
    seconds, megabytes = seconds_and_peak_megabytes("train", TABLES["hg38"], *METHOD, "-o", MODEL, threads=2)
    yield Figure("memory, GMKL and tuning on all human rows", megabytes, "MB", f"{seconds} s, two threads")
    fasta, random = SCRATCH / "pirpred.fa", np.random.default_rng(1)
    with fasta.open("wb") as file:
        for first in range(0, 10**7, 10**5):
            sequences = random.choice(np.frombuffer(b"ACGT", np.uint8), (10**5, 28)).view("S28").ravel()
            file.writelines(b">s%d\n%s\n" % record for record in enumerate(sequences.tolist(), first))
    seconds, megabytes = seconds_and_peak_megabytes("predict", fasta, threads=2)
    fasta.unlink()
    yield Figure("memory, predicting 10 million from FASTA", megabytes, "MB", f"{seconds} s, two threads")


def accuracy() -> Iterator[Figure]:
    for assembly in TABLES:
        for fusion in ("mean", "gmkl"):
            runs = [evaluate_pirpred(assembly, "--fusion", fusion, "--seed", seed) for seed in (1, 2, 3)]
            found = [run["accuracy"] for run in runs]
            readings = "seeds 1 to 3: " + ", ".join(f"{value:.4f}" for value in found)
            yield Figure(f"accuracy, {assembly}, {fusion}", sum(found) / len(found), "", readings)


def run() -> list[Figure]:
    return [*speed(), *memory(), *accuracy()]

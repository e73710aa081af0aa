"""Each form of SVM against LIBSVM on the 48 features, the cost of those features, and the paper's design.

LIBSVM is given its features free. Our clock is the whole process, folding included.
"""

import platform
import subprocess
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import ROOT, SCRATCH, Figure, avx2_alone, best_seconds, pirnakit, ratio
from labelled import draw, evaluate, seyeddokht_design
from libsvm_peer import features, forms, scores, standardised, summary

ROWS, WIDTH = 15_000, 48
TABLE = SCRATCH / "seyeddokht.tsv"
# LIBSVM's time grows with the rows, so it predicts only these.
PEER_ROWS = 3000


def against_libsvm(form: str, peak_flops: float) -> Iterator[Figure]:
    (options, svm), model = forms()[form], SCRATCH / "seyeddokht.model"
    positives = ROWS if form == "one-class" else ROWS // 2
    labels = draw("hg38", TABLE, positives=positives, negatives=ROWS - positives).label
    rows = features(TABLE, "--set", "seyeddokht")
    rows = standardised(rows, rows)
    peer_training = best_seconds(lambda: svm.fit(rows, labels), 1)
    start = time.perf_counter()
    expected = svm.decision_function(rows[:PEER_ROWS])
    peer_prediction = (time.perf_counter() - start) * ROWS / PEER_ROWS

    train = partial(pirnakit, "train", TABLE, "--method", "seyeddokht", *options, "-o", model)
    predict = partial(pirnakit, "predict", TABLE, "-m", model, "--raw")
    yield ratio(f"{form}: train on 15,000 rows", peer_training, best_seconds(train))
    prediction = best_seconds(predict)
    yield ratio(f"{form}: predict them", peer_prediction, prediction)
    if platform.machine() == "x86_64":
        with avx2_alone():
            training_avx2, prediction_avx2 = best_seconds(train), best_seconds(predict)
        yield ratio(f"{form}: train, AVX2 alone", peer_training, training_avx2)
        yield ratio(f"{form}: predict, AVX2 alone", peer_prediction, prediction_avx2)
    agreement = np.mean((scores(TABLE, model)[:PEER_ROWS] > 0) == (expected > 0))
    yield Figure(f"{form}: verdicts equal to LIBSVM's", 100 * agreement, "%")

    if form in ("polynomial", "rbf"):
        # Only the multiply-adds of a matrix product count: not the differences, and not `exp`.
        operations = 2 * WIDTH * ROWS * summary(model)["basis_size"]
        pirnakit("train", TABLE, "--method", "seyeddokht", *forms()["linear"][0], "-o", model)
        flops = operations / (prediction - best_seconds(predict))
        readings = f"{flops / 1e9:.0f} of {peak_flops / 1e9:.0f} GFLOP/s"
        yield Figure(f"{form}: kernel evaluation, share of the peak", 100 * flops / peak_flops, "%", readings)


def tuning() -> Iterator[Figure]:
    draw("hg38", TABLE, positives=ROWS // 2, negatives=ROWS // 2)
    train = partial(pirnakit, "train", TABLE, "--method", "seyeddokht", "-o", SCRATCH / "seyeddokht.model")
    for form in forms():
        options = ["--one-class"] if form == "one-class" else ["--kernel", form]
        yield Figure(f"{form}: grid search and calibration", best_seconds(partial(train, *options), 1), "s")


def papers_design() -> Iterator[Figure]:
    design = seyeddokht_design(SCRATCH)
    for subset in ("S4", "S5"):
        for name, options in [("the paper's design", []), ("lengths matched", ["--match-length"])]:
            found = evaluate(*design, "--features", subset, *options)
            yield Figure(f"accuracy of {subset}, {name}", found["accuracy"], "", f"AUC {found['auc']:.3f}")


def run() -> list[Figure]:
    command = ["cargo", "run", "--quiet", "--release", "--example", "time_parts"]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    parts = {name: float(value) for name, value in map(str.split, lines)}
    return [
        ratio(
            "time of the 48 features over that of folding", parts["features_seconds"], parts["fold_seconds"]
        ),
        *(figure for form in forms() for figure in against_libsvm(form, parts["peak_flops"])),
        *tuning(),
        *papers_design(),
    ]

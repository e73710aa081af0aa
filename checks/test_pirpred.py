"""piRPred on real data: its features against plain twins, and its accuracy at the paper's sizes."""

import numpy as np
import pandas as pd
import pytest
from labelled import draw, evaluate, evaluate_pirpred
from libsvm_peer import features

pytestmark = pytest.mark.usefixtures("shared")


@pytest.mark.parametrize(("assembly", "least"), [("hg38", 0.84), ("dm6", 0.86)])
def test_accuracy_at_the_papers_sizes(assembly, least):
    mean, gmkl = (evaluate_pirpred(assembly, "--fusion", fusion)["accuracy"] for fusion in ("mean", "gmkl"))
    assert min(mean, gmkl) >= least
    # Half a standard error of either accuracy.
    assert gmkl >= mean - 0.0015


def test_shuffled_labels_teach_nothing(tmp_path):
    table = tmp_path / "shuffled.tsv"
    rows = draw("dm6", table, positives=2500, negatives=2500)
    rows.assign(label=np.random.default_rng(1).permutation(rows.label)).to_csv(table, sep="\t", index=False)
    # Three standard errors.
    assert evaluate(table, "--method", "pirpred", "--assembly", "dm6")["auc"] == pytest.approx(0.5, abs=0.025)


def test_threads_and_instruction_sets_change_no_byte(pirnakit, tmp_path, monkeypatch):
    table, model, results = tmp_path / "rows.tsv", tmp_path / "model", set()
    draw("hg38", table, positives=800, negatives=800)
    for threads, instructions in [(1, ""), (3, ""), (2, "baseline")]:
        monkeypatch.setenv("PIRNAKIT_SIMD", instructions)
        pirnakit("train", table, "--method", "pirpred", "--assembly", "hg38", "-o", model, "-t", threads)
        results.add((model.read_bytes(), pirnakit("predict", table, "-m", model, "-t", threads).stdout))
    assert len(results) == 1


def test_km_holds_the_first_u_and_the_frequencies_of_its_columns(pirnakit, tmp_path):
    draw("hg38", tmp_path / "rows.tsv", positives=500, negatives=500)
    pirnakit("features", tmp_path / "rows.tsv", "--set", "km", "-o", tmp_path / "km.tsv")
    found = pd.read_csv(tmp_path / "km.tsv", sep="\t")
    assert list(found.first_U) == [sequence[0] == "T" for sequence in found.sequence]
    assert len(found.columns[3:]) == 32
    for kmer in found.columns[3:]:
        starts = [range(len(sequence) - len(kmer) + 1) for sequence in found.sequence]
        expected = [
            np.mean([s.startswith(kmer, at) for at in ats])
            for s, ats in zip(found.sequence, starts, strict=True)
        ]
        assert list(found[kmer]) == pytest.approx(expected, abs=1e-6)


def test_kn_holds_the_distances_among_the_nearest_other_sequences(tmp_path):
    rows = draw("dm6", tmp_path / "rows.tsv", positives=500, negatives=500)
    found, compared = features(tmp_path / "rows.tsv", "--set", "kn", "--assembly", "dm6"), 0
    for row, distances in zip(rows.itertuples(), found, strict=True):
        others = rows.start[(rows.chrom == row.chrom) & (rows.sequence != row.sequence)]
        starts = np.array([row.start, *sorted(others, key=lambda start: (abs(start - row.start), start))[:4]])
        if len(starts) == 5:
            assert distances == pytest.approx(
                np.abs(starts[:, None] - starts)[np.triu_indices(5, 1)], rel=1e-6
            )
            compared += 1
    assert compared > 900

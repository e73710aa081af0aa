"""The rival methods against scikit-learn and brute force, and comparisons as a user runs them."""

import io
import itertools
import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from examples import example
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis


def read_table(done):
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


def count(motif, sequences):
    pattern = re.compile(f"(?={motif.replace('N', '.')})")
    return np.array([len(pattern.findall(sequence)) for sequence in sequences])


@pytest.fixture(scope="module")
def human(shared, tmp_path_factory):
    """Real rows, with more negatives than piRNAs, and the file that holds them."""
    rows = pd.read_csv(shared / "labelled" / "human_hg38.tsv.gz", sep="\t").sample(4000, random_state=1)
    path = tmp_path_factory.mktemp("rivals") / "human.tsv"
    rows.to_csv(path, sep="\t", index=False)
    return rows, path


def test_fishers_weights_and_cutoff_agree_with_scikit_learn(pirnakit, human, tmp_path):
    rows, path = human
    kmers = ["".join(letters) for k in range(1, 6) for letters in itertools.product("ACGT", repeat=k)]
    column = {kmer: at for at, kmer in enumerate(kmers)}
    frequencies = np.zeros((len(rows), len(kmers)))
    for row, sequence in enumerate(rows.sequence):
        for k in range(1, 6):
            for start in range(len(sequence) - k + 1):
                frequencies[row, column[sequence[start : start + k]]] += 1 / (len(sequence) - k + 1)
    # Shrinking by s adds s / (1 - s) of the mean variance to the diagonal; we add k-mers / rows.
    shrinkage = len(kmers) / (len(kmers) + len(rows))
    weights = LinearDiscriminantAnalysis("lsqr", shrinkage=shrinkage).fit(frequencies, rows.label).coef_[0]
    projected = frequencies @ weights
    negatives = projected[rows.label == 0]

    pirnakit("train", path, "--method", "zhang", "--cutoff", 2, "-o", tmp_path / "model")
    verdicts = read_table(pirnakit("predict", path, "-m", tmp_path / "model", "--raw"))
    expected = (projected - negatives.mean()) / negatives.std() - 2
    assert np.abs(verdicts.score - expected).max() < 2e-3
    assert (verdicts.prediction == (expected > 0))[np.abs(expected) > 2e-3].all()
    # There are more rows than k-mers, so the scores give the weights back.
    centred = frequencies - frequencies.mean(axis=0)
    ours = np.linalg.lstsq(centred, verdicts.score - verdicts.score.mean(), rcond=1e-4)[0]
    assert ours @ weights / np.linalg.norm(ours) / np.linalg.norm(weights) > 0.99999


def test_mined_motifs_are_those_that_brute_force_finds(pirnakit, human):
    rows = human[0].head(300)
    features = read_table(pirnakit("features", "-", "--set", "pibomd", input=rows.to_csv(index=False)))
    is_pirna, frequent = rows.label.to_numpy() == 1, {}
    for inner in (letters for size in range(5) for letters in itertools.product("ACGTN", repeat=size)):
        # Five given bases are in about 3% of these sequences, far from the 40% that is asked.
        for first, last in itertools.product("ACGT", repeat=2) if len(inner) - inner.count("N") < 3 else ():
            motif = first + "".join(inner) + last
            counts = count(motif, rows.sequence)
            if max((counts[is_pirna] > 0).mean(), (counts[~is_pirna] > 0).mean()) >= 0.4:
                frequent[motif] = counts
    mined = list(features.columns[2:])
    assert len(mined) == 32 and all((features[motif] == frequent[motif]).all() for motif in mined)

    def error(motifs):
        columns = np.column_stack([np.ones(len(rows)), *(frequent[motif] for motif in motifs)])
        return np.linalg.norm(columns @ np.linalg.lstsq(columns, is_pirna)[0] - is_pirna)

    for step in range(8):
        least = min(error([*mined[:step], motif]) for motif in frequent)
        assert error(mined[: step + 1]) == pytest.approx(least, rel=1e-4)


def test_compared_methods_score_as_each_does_alone_and_are_drawn(pirnakit, human, tmp_path):
    def evaluate(*options):
        common = ("--sample", 300, "--assembly", "hg38", "--json")
        return json.loads(pirnakit("evaluate", human[1], *common, *options).stdout)["methods"]

    plots = ("--roc", tmp_path / "roc.svg", "--sweep-plot", tmp_path / "sweep.svg")
    together = evaluate("--method", "pirpred,seyeddokht", "--features", "S3", "--sweep", "k=2,8", *plots)
    alone = [("--neighbours", 2), ("--neighbours", 8), ("--features", "S3")]
    assert [method["auc"] for method in together] == [evaluate(*options)[0]["auc"] for options in alone]
    assert together[1]["sweep"] == {"method": "pirpred", "parameter": "neighbours", "value": 8}
    roc, sweep = ("".join(ElementTree.parse(path).getroot().itertext()) for path in plots[1::2])
    assert all(f"{method['name']} (AUC {method['auc']:.3f})" in roc for method in together)
    assert "neighbours" in sweep and "PPV" in sweep


def test_the_papers_page_is_made_from_a_table_without_loci(human, tmp_path):
    human[0][["sequence", "label"]].to_csv(tmp_path / "mine.csv", index=False)
    example("papers", "--table", tmp_path / "mine.csv", "--sample", 40, "-o", tmp_path / "mine.md")
    page = (tmp_path / "mine.md").read_text()
    assert re.search(r"\| Km \| 0\.76 ± 0\.03 [^|]*\| 0\.\d+ ± ", page)
    assert re.search(r"\| Kd \| 0\.61 [^|]*\| cannot be rerun: no loci", page)
    plots = re.findall(r"!\[.*?\]\((.*?)\)", page)
    assert len(plots) == 2 and all((tmp_path / plot).is_file() for plot in plots)

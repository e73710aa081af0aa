"""The default method and the `animal` model on real data."""

import io
import json

import pandas as pd
import pytest
from labelled import PIRPRED_ROWS_PER_CLASS, TABLES, evaluate
from sklearn.metrics import roc_auc_score

pytestmark = pytest.mark.usefixtures("shared")


def cross_validate(assembly, *options):
    design = ["--assembly", assembly, "--sample", PIRPRED_ROWS_PER_CLASS[assembly]]
    return evaluate(TABLES[assembly], *design, *options)


@pytest.mark.parametrize("assembly", ["hg38", "dm6"])
def test_accuracy_under_the_papers_protocol(assembly):
    result = cross_validate(assembly)
    assert result["accuracy"] >= 0.93
    assert result["methods"][0]["calibration_error"] < 0.03


@pytest.mark.parametrize(("assembly", "least"), [("hg38", 0.91), ("dm6", 0.92)])
def test_location_does_not_hurt_under_the_strict_protocol(assembly, least):
    strict = ["--split", "blocks", "--match-length"]
    sequence_only = cross_validate(assembly, *strict, "--without", "neighbourhood,position")["auc"]
    assert cross_validate(assembly, *strict)["auc"] >= max(least, sequence_only)


def test_the_human_benchmark_of_li_2016(shared):
    classes = [f"--{role}={shared}/labelled/li2016_human.{role}.fa.gz" for role in ("positive", "negative")]
    assert evaluate(*classes, "--folds", 10)["auc"] > 0.932


@pytest.fixture
def verdicts(pirnakit, shared, tmp_path):
    """`predict` on the distinct sequences of a library, beside their counts and transposon matches."""

    def of(name):
        transposons = shared / "fly_dm3/transposons.fa.gz"
        pirnakit("run", shared / "reads" / name, "--transposons", transposons, "-o", tmp_path / name)
        reads = pd.read_csv(
            tmp_path / name / "sequences.tsv.gz", sep="\t", usecols=["sequence", "count", "transposon"]
        )
        table = pirnakit("predict", "-", input="\n".join(reads.sequence)).stdout
        return pd.read_csv(io.StringIO(table), sep="\t").assign(
            reads=reads["count"], transposon=reads.transposon
        )

    return of


def test_embryo_transposon_reads_are_called_and_sperm_fragments_are_not(verdicts):
    """Training saw half of the sperm sequences; `pirnakit models animal` has the other half's figures."""
    embryo, sperm = (
        rows[rows.sequence.str.len().between(24, 29)]
        for rows in map(verdicts, ["fly_embryo_1.fq.gz", "fly_sperm.fq.gz"])
    )
    embryo = embryo[embryo.transposon.notna()]
    assert embryo.prediction.mean() >= 0.76 and sperm.prediction.mean() <= 0.15
    judged = pd.concat([embryo.assign(label=1), sperm.assign(label=0)]).query("probability > 0")
    assert roc_auc_score(judged.label, judged.probability) >= 0.85


@pytest.mark.parametrize("name", ["bovine_serum.trimmed.fq.gz", "human_mirna_library.fq.gz"])
def test_few_reads_are_called_outside_the_gonad(verdicts, name):
    rows = verdicts(name)
    assert (rows.reads * rows.prediction).sum() <= 0.01 * rows.reads.sum()


def test_a_model_trained_on_one_locus_holds_when_the_genome_gives_all(pirnakit, shared, tmp_path):
    """Database rows that lie on dm3's 2R or 4: one locus each for training, a bare list for testing."""
    genome = shared / "fly_dm3/genome.fa.gz"
    rows = pd.read_csv(TABLES["dm6"], sep="\t").query("chrom in ['chr2R', 'chr4']")
    rows = rows.sample(frac=1, random_state=1)[["sequence", "label"]]
    rows[:1200].to_csv(tmp_path / "test.tsv", sep="\t", index=False)
    (tmp_path / "training.fa").write_text("".join(f">\n{sequence}\n" for sequence in rows.sequence[1200:]))
    pirnakit("run", tmp_path / "training.fa", "--genome", genome, "-o", tmp_path / "placed")
    first_loci = pd.read_csv(tmp_path / "placed/sequences.tsv.gz", sep="\t")[
        ["sequence", "chrom", "start", "end", "strand"]
    ]
    rows[1200:].merge(first_loci.dropna()).to_csv(tmp_path / "training.tsv", sep="\t", index=False)
    scores = []
    for options in (["--without", "neighbourhood,position"], []):
        pirnakit("train", tmp_path / "training.tsv", "--assembly", "dm3", *options, "-o", tmp_path / "model")
        scored = pirnakit(
            "evaluate", tmp_path / "test.tsv", "-m", tmp_path / "model", "--genome", genome, "--raw", "--json"
        )
        scores.append(json.loads(scored.stdout)["auc"])
    print(f"AUC from the sequence {scores[0]:.3f}, with --genome {scores[1]:.3f}")
    assert scores[1] > scores[0] + 0.02

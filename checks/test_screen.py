"""The built-in screen on database piRNAs, real libraries and the genes that it was made from."""

import csv
import gzip
import random

import pytest
from examples import example, inserts, read_fasta


def reasons(sequences):
    return dict(example("screen_reads", "-", sequences=sequences))


def rejected_share(sequences):
    found = reasons(sequences)
    return sum(map(bool, found.values())) / len(found)


def test_random_sequences_pass():
    draw = random.Random(1)
    assert (
        rejected_share("".join(draw.choices("ACGT", k=draw.randint(18, 35))) for _ in range(200_000)) < 0.001
    )


@pytest.mark.parametrize("name", ["human_pirnabank", "li2016_mouse.positive", "li2016_fly.positive"])
def test_database_pirnas_pass(shared, name):
    assert rejected_share(bases for _, bases in read_fasta(shared / f"labelled/{name}.fa.gz")) < 0.02


@pytest.mark.parametrize("table", ["human_hg38", "fly_dm6"])
def test_located_pirnas_pass_and_mirnas_do_not(shared, table):
    with gzip.open(shared / f"labelled/{table}.tsv.gz", "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rejected_share(row["sequence"] for row in rows if row["class"] == "piRNA") < 0.02
    assert rejected_share(row["sequence"] for row in rows if row["class"] == "miRNA") > 0.9


@pytest.mark.parametrize(
    ("name", "adapter"), [("bovine_serum.trimmed", None), ("human_mirna_library", "TGGAATTC")]
)
def test_little_that_looks_like_a_pirna_survives_in_the_controls(shared, name, adapter):
    counts = inserts(shared / f"reads/{name}.fq.gz", adapter)
    found = reasons(read for read in counts if 24 <= len(read) <= 35)
    passed = [read for read, reason in found.items() if not reason]
    assert sum(counts[read] for read in passed) < 0.05 * counts.total()
    assert sum(counts[read] for read in passed if read.startswith("T")) < 0.01 * counts.total()


@pytest.mark.parametrize("species", ["human", "mouse", "fly"])
@pytest.mark.parametrize("kind", ["rRNA", "tRNA", "snoRNA", "snRNA"])
def test_pieces_with_a_mismatch_and_a_tail_get_their_class(shared, species, kind):
    draw, flank = random.Random(2), 50 if kind == "tRNA" and species != "fly" else 0
    records = read_fasta(shared / f"ncrna/{species}.fa.gz")
    genes = [bases[flank : len(bases) - flank] for name, bases in records if name.startswith(f"{kind}|")]
    pieces = []
    for gene in draw.choices([gene for gene in genes if len(gene) >= 50], k=2000):
        start, at = draw.randrange(len(gene) - 26), draw.randrange(26)
        piece = gene[start : start + 26]
        pieces.append(piece[:at] + draw.choice("ACGT".replace(piece[at], "")) + piece[at + 1 :] + "TT")
    found = reasons(pieces)
    assert sum(reason.startswith(kind) for reason in found.values()) > 0.95 * len(found)


def test_the_flanks_of_trna_genes_pass(shared):
    genes = [bases for name, bases in read_fasta(shared / "ncrna/human.fa.gz") if ".trna" in name]
    assert rejected_share(flank for gene in genes for flank in (gene[20:48], gene[-48:-20])) < 0.01

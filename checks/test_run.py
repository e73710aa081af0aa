"""`pirnakit run` on real libraries, against cutadapt, bowtie and plain counts."""

import gzip
import json
import subprocess
import sys
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyBigWig
import pytest

NEBNEXT = "AGATCGGAAGAGCACACGTCT"
RAW = {
    "fly_ovary.fq.gz": NEBNEXT,
    "fly_sperm.fq.gz": NEBNEXT,
    "fly_embryo_1.fq.gz": NEBNEXT,
    "fly_embryo_2.fq.gz": NEBNEXT,
    "fly_embryo_3.fq.gz": NEBNEXT,
    "human_mirna_library.fq.gz": "TGGAATTCTCGGGTGCCAAGG",
    "qiaseq_umi.fq.gz": "AACTGTAGGCACCATCAAT",
    "SRR646457.fq.gz": "ATCTCGTATGCCGTCTTCTGC",
}


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def sequences(folder):
    return pd.read_csv(folder / "sequences.tsv.gz", sep="\t", index_col="sequence")


def output_of(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout


def bowtie(reference, reads, mismatches):
    """All best hits, as rows that begin with the read's bases."""
    index, fasta = reference.with_suffix(".index"), reference.with_suffix(".reads")
    fasta.write_text("".join(f">{bases}\n{bases}\n" for bases in reads))
    output_of("bowtie-build", reference, index)
    lines = output_of("bowtie", "-f", "-v", mismatches, "-a", "--best", "--strata", "-x", index, fasta)
    return [line.split("\t") for line in lines.splitlines()]


@pytest.fixture(scope="module")
def results(pirnakit, shared, tmp_path_factory):
    """The result folder of a file of reads, run once and without a genome."""
    root = tmp_path_factory.mktemp("runs")

    def folder(name):
        if not (root / name).exists():
            pirnakit("run", shared / "reads" / name, "-o", root / name)
        return root / name

    return folder


@pytest.fixture(scope="module")
def chr4(pirnakit, shared, tmp_path_factory):
    """The ovary on chromosome 4 alone, which bowtie indexes quickly, and bowtie's hits of its sequences."""
    folder = tmp_path_factory.mktemp("chr4")
    records = gzip.decompress((shared / "fly_dm3/genome.fa.gz").read_bytes()).decode().split(">")
    (folder / "chr4.fa").write_text(">" + next(record for record in records if record.startswith("chr4")))
    pirnakit("run", shared / "reads/fly_ovary.fq.gz", "--genome", folder / "chr4.fa", "-o", folder)
    table = sequences(folder)
    hits = [(row[0], row[1], int(row[3])) for row in bowtie(folder / "chr4.fa", table.index, mismatches=1)]
    return folder, table, hits


def weighted_pirna_hits(folder, table, hits):
    """(strand, start, end, weight, whether unique) of the hits that signatures and tracks are made of."""
    sizes, places = summary(folder)["size_range"], Counter(bases for bases, _, _ in hits)
    passed = table[table["class"].isin(["piRNA", "siRNA", "other", "unplaced"])]["count"].to_dict()
    return [
        (strand, start, start + len(bases), passed[bases] / places[bases], places[bases] == 1)
        for bases, strand, start in hits
        if bases in passed and sizes["min"] <= len(bases) <= sizes["max"]
    ]


@pytest.mark.parametrize("name", RAW)
def test_inserts_are_those_of_cutadapt(results, shared, name):
    sample = summary(results(name))["samples"][0]
    layout = sample["files"][0]["layout"]
    assert (layout["adapter"], layout["random_bases"]) == (RAW[name], [0, 0])
    options = ["-a", RAW[name], "--discard-untrimmed", "-m", 18, "-M", 40]
    theirs = Counter(
        output_of(sys.executable, "-m", "cutadapt", *options, shared / "reads" / name).split("\n")[1::4]
    )
    ours = Counter(sequences(results(name))["count"].to_dict())
    assert (ours & theirs).total() >= 0.995 * max(ours.total(), theirs.total())
    with gzip.open(shared / "reads" / name) as lines:
        assert sum(part["reads"] for part in sample["classes"]) == sum(1 for _ in lines) // 4


def test_hits_are_those_of_bowtie(chr4):
    _, table, hits = chr4
    placed = table[table.hits > 0]
    assert placed.hits.to_dict() == Counter(bases for bases, _, _ in hits)
    assert set(zip(placed.index, placed.strand, placed.start, strict=True)) <= set(hits)


def test_histograms_equal_a_plain_count(chr4):
    five, three = defaultdict(float), defaultdict(float)
    for strand, start, end, weight, _ in weighted_pirna_hits(*chr4):
        five[strand, start if strand == "+" else end - 1] += weight
        three[strand, end - 1 if strand == "+" else start] += weight
    ping_pong = [
        sum(
            weight * five.get(("-", at + overlap - 1), 0)
            for (strand, at), weight in five.items()
            if strand == "+"
        )
        for overlap in range(1, 21)
    ]
    phasing = [
        sum(
            weight * five.get((s, at + step if s == "+" else at - step), 0)
            for (s, at), weight in three.items()
        )
        for step in range(1, 31)
    ]
    pooled, others = summary(chr4[0])["pooled"], np.delete(ping_pong, 9)
    assert pooled["ping_pong"]["reads"] == pytest.approx(ping_pong, abs=1e-3)
    assert pooled["phasing"]["reads"] == pytest.approx(phasing, abs=1e-3)
    assert pooled["ping_pong"]["z_reads"] == pytest.approx(
        (ping_pong[9] - others.mean()) / others.std(ddof=1), abs=0.01
    )


@pytest.mark.parametrize(("strand", "name"), [("+", "plus"), ("-", "minus")])
def test_tracks_equal_a_plain_pileup(chr4, strand, name):
    length = summary(chr4[0])["chromosomes"][0]["length"]
    unique, weighted = np.zeros(length), np.zeros(length)
    for own, start, end, weight, is_unique in weighted_pirna_hits(*chr4):
        weighted[start:end] += weight * (own == strand)
        unique[start:end] += weight * (own == strand and is_unique)
    bins = np.arange(length) // 50
    binned = (np.bincount(bins, weighted) / np.bincount(bins))[bins]
    for kind, plain in [("unique", unique), ("weighted", binned)]:
        track = pyBigWig.open(str(chr4[0] / f"tracks/fly_ovary.{kind}.{name}.bw"))
        assert np.allclose(np.nan_to_num(track.values("chr4", 0, length)), plain, atol=1e-4)
        assert track.header()["sumData"] == pytest.approx(plain.sum(), abs=2)
        assert track.stats("chr4", type="max")[0] == pytest.approx(plain.max()), "read from a zoom level"


def test_tracks_hold_more_than_65535_scaffolds(pirnakit, tmp_path):
    random = np.random.default_rng(1)
    scaffolds = ["".join(bases) for bases in random.choice(list("ACGT"), (70_000, 40))]
    (tmp_path / "genome.fa").write_text("".join(f">s{at}\n{bases}\n" for at, bases in enumerate(scaffolds)))
    (tmp_path / "a.txt").write_text("".join(f"{bases[5:31]}\t3\n" for bases in scaffolds))
    pirnakit("run", tmp_path / "a.txt", "--genome", tmp_path / "genome.fa", "-o", tmp_path)
    track = pyBigWig.open(str(tmp_path / "tracks/a.unique.plus.bw"))
    assert len(track.chroms()) == 70_000
    assert [track.intervals(name) for name in ["s0", "s9999", "s65536", "s69999"]] == [((5, 31, 3.0),)] * 4
    assert pyBigWig.open(str(tmp_path / "tracks/a.unique.minus.bw")).header()["nBasesCovered"] == 0


def test_transposon_counts_are_those_of_bowtie(pirnakit, shared, tmp_path):
    consensus = tmp_path / "consensus.fa"
    consensus.write_bytes(gzip.decompress((shared / "fly_dm3/transposons.fa.gz").read_bytes()))
    pirnakit("run", shared / "reads/fly_embryo_1.fq.gz", "--transposons", consensus, "-o", tmp_path)
    table, sizes = sequences(tmp_path), summary(tmp_path)["size_range"]
    table = table[table["class"].isin(["piRNA", "other transposon", "other"])]
    counts = {
        bases: count for bases, count in table["count"].items() if sizes["min"] <= len(bases) <= sizes["max"]
    }
    hits = [row[:3] for row in bowtie(consensus, counts, mismatches=2)]
    places, plain = Counter(hit[0] for hit in hits), Counter()
    for bases, strand, family in hits:
        plain[family, strand] += counts[bases] / places[bases]
    for family in summary(tmp_path)["transposons"]:
        expected = {"sense": plain[family["name"], "+"], "antisense": plain[family["name"], "-"]}
        assert family["pirna"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "name",
    ["fly_ovary.fq.gz", "fly_embryo_1.fq.gz", "cockroach.bam", "fly_flamenco.bam", "mouse_pipipes.bed2.gz"],
)
def test_gonads_and_embryos_show_pirnas(results, name):
    assert summary(results(name))["pirnas_found"]


@pytest.mark.parametrize(
    "name",
    [
        "fly_sperm.fq.gz",
        "bovine_serum.trimmed.fq.gz",
        "collapsed_underscore.fa.gz",
        "human_mirna_library.fq.gz",
    ],
)
def test_controls_show_none(results, name):
    assert summary(results(name))["conclusion"].startswith("No sign of piRNAs")
    assert sequences(results(name)).prediction.sum() == 0


def test_mirnas_with_three_adapter_bases_left_on_are_no_pirnas(results, pirnakit, shared, tmp_path):
    """Cut at the older Illumina adapter, this library's miRNAs are 25-nt reads that begin with U."""
    pirnakit("run", shared / "reads/SRR646457.fq.gz", "--adapter", "TCGTATGCCGTCTTCTGCTTG", "-o", tmp_path)
    for folder, length in [(results("SRR646457.fq.gz"), 22), (tmp_path, 25)]:
        table = sequences(folder)
        mirnas = table[table["class"].str.startswith("miRNA")]
        assert mirnas["count"].sum() > 0.4 * table["count"].sum()
        assert mirnas["count"].groupby(mirnas.index.str.len()).sum().idxmax() == length


@pytest.mark.parametrize(
    ("name", "mark"),
    [("collapsed_mirdeep.fa", "_x"), ("collapsed_tinyrna.fa.gz", "="), ("collapsed_underscore.fa.gz", "_")],
)
def test_collapsed_counts_are_read(results, shared, name, mark):
    headers = [line for line in output_of("zcat", "-f", shared / "reads" / name).split() if line[0] == ">"]
    assert summary(results(name))["pooled"]["input_reads"] == sum(
        int(line.split(mark)[-1]) for line in headers
    )


def test_order_and_format_of_alignments_do_not_matter(pirnakit, shared, tmp_path):
    bam = shared / "fly_dm3/ovary.bam"
    (tmp_path / "ovary.sam").write_text(
        output_of("samtools", "collate", "-O", "--output-fmt", "sam", bam, tmp_path / "x")
    )
    for name, reads in [("bam", bam), ("sam", tmp_path / "ovary.sam")]:
        pirnakit("run", reads, "-o", tmp_path / name)
    for name in ["sequences.tsv.gz", "clusters.tsv", "tracks/ovary.weighted.plus.bw"]:
        assert (tmp_path / "bam" / name).read_bytes() == (tmp_path / "sam" / name).read_bytes()
    names = {line.split("\t")[0] for line in output_of("samtools", "view", bam).splitlines()}
    assert summary(tmp_path / "bam")["pooled"]["input_reads"] == len(names)

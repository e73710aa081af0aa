"""`pirnakit negatives` on the fly genome and RefSeq's genes, checked against the genome's text."""

import gzip
import io
import json
from collections import Counter

import pandas as pd
import pytest
from examples import read_fasta


def reverse_complement(sequence):
    return sequence.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def read_table(done):
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


@pytest.fixture(scope="module")
def genome(shared):
    return dict(read_fasta(shared / "fly_dm3" / "genome.fa.gz"))


@pytest.fixture(scope="module")
def features(shared, genome):
    """Kind, name and locus of RefSeq's coding exons, and of small RNAs found by their text."""
    found = []
    for line in (
        gzip.decompress((shared / "fly_dm3" / "refseq_genes.bed.gz").read_bytes()).decode().splitlines()
    ):
        chromosome, start, _, name, _, strand, *_, sizes, offsets = line.split("\t")
        blocks = zip(sizes.strip(",").split(","), offsets.strip(",").split(","), strict=True)
        starts = [(int(start) + int(offset), int(size)) for size, offset in blocks if name.startswith("NM_")]
        found += [("exon", name, chromosome, at, at + size, strand) for at, size in starts]
    small = {}
    for header, bases in read_fasta(shared / "ncrna" / "fly.fa.gz"):
        for strand, text in (("+", bases), ("-", reverse_complement(bases))):
            if header.startswith(("tRNA|", "miRNA|")):
                small[text[:20]] = (*header.split("|"), strand, text)
    arm = genome["chr2R"]
    for at in range(10_000_000):
        if (rna := small.get(arm[at : at + 20])) and arm.startswith(rna[3], at):
            found.append((rna[0], f"{rna[1]}.{at}", "chr2R", at, at + len(rna[3]), rna[2]))
    return found


@pytest.fixture(scope="module")
def negatives(pirnakit, shared, features, tmp_path_factory):
    """Calls the command with the same annotation in any of the three formats."""
    folder = tmp_path_factory.mktemp("annotation")
    lines = {"gtf": [], "gff3": [], "bed": []}
    for kind, name, chromosome, start, end, strand in features:
        place = f"\t{start + 1}\t{end}\t.\t{strand}\t.\t"
        biotype, type_ = ("protein_coding", "mRNA") if kind == "exon" else (kind, kind)
        lines["gtf"].append(
            f'{chromosome[3:]}\tx\texon{place}transcript_id "{name}"; transcript_biotype "{biotype}";'
        )
        lines["gff3"].append(
            f"{chromosome}\tx\t{type_}{place}ID={name}\n{chromosome}\tx\texon{place}Parent={name}"
        )
        lines["bed"].append(f"{chromosome}\t{start}\t{end}\t{kind}:{name}\t0\t{strand}")
    for ending, text in lines.items():
        (folder / f"genes.{ending}").write_text("\n".join(text))

    def call(ending, *options):
        genome = shared / "fly_dm3" / "genome.fa.gz"
        return pirnakit("negatives", "--genome", genome, "--annotation", folder / f"genes.{ending}", *options)

    return call


def test_every_negative_is_the_genome_at_its_locus_and_a_piece_of_its_feature(
    negatives, genome, features, shared
):
    table = shared / "labelled" / "fly_dm6.tsv.gz"
    pirnas = set(pd.read_csv(table, sep="\t").query("label == 1").sequence)
    rows = read_table(negatives("gtf", "--positive", table))
    assert rows.sequence.is_unique and not pirnas & set(rows.sequence)
    assert Counter(map(len, rows.sequence)) == Counter(map(len, pirnas))
    assert rows.groupby(["class", "strand"]).ngroups == 6
    spans = {}
    for kind, name, *span in features:
        spans.setdefault((kind, name), []).append(span)
    for row in rows.rename(columns={"class": "kind"}).itertuples():
        bases = genome[row.chrom][row.start : row.end]
        assert row.sequence == (bases if row.strand == "+" else reverse_complement(bases))
        start, end = next(
            (start, end)
            for chromosome, start, end, strand in spans[row.kind, row.feature]
            if (chromosome, strand) == (row.chrom, row.strand) and start <= row.start and row.end <= end
        )
        assert row.kind != "tRNA" or (row.start == start if row.strand == "+" else row.end == end)
        assert row.kind != "miRNA" or (row.start, row.end) == (start, end)


def test_the_format_and_the_threads_make_no_difference(negatives):
    gtf, gff3, bed = (
        read_table(negatives(*call)) for call in [("gtf", "-t", 1), ("gff3", "-t", 2), ("bed",)]
    )
    assert len(gtf) == 10_000 and gtf.equals(gff3)
    assert gtf.drop(columns="feature").equals(bed.drop(columns="feature"))


def test_the_output_goes_straight_into_train_and_evaluate(pirnakit, shared, tmp_path):
    pirnas, fly = shared / "labelled" / "li2016_fly.positive.fa.gz", shared / "fly_dm3"
    make = ("negatives", "--genome", fly / "genome.fa.gz", "--annotation", fly / "refseq_genes.bed.gz")
    pirnakit(*make, "--positive", pirnas, "-o", tmp_path / "others.tsv")
    both = ("--positive", pirnas, "--negative", tmp_path / "others.tsv", "--sample", 500)
    assert "warning: length" not in pirnakit("train", *both, "-o", tmp_path / "model").stderr

    pirnakit(*make, "--positive", pirnas, "--with-positives", "-o", tmp_path / "all.tsv")
    pirpred = ("--method", "pirpred", "--assembly", "dm3", "--sample", 500, "--json")
    result = json.loads(pirnakit("evaluate", tmp_path / "all.tsv", *pirpred).stdout)
    assert result["auc"] > 0.8 and abs(result["baselines"][1]["auc"] - 0.5) < 0.07


def test_pirnas_of_another_genome_never_join_the_table(pirnakit, shared):
    fly, human = shared / "fly_dm3", shared / "labelled" / "human_hg38.tsv.gz"
    make = ("negatives", "--genome", fly / "genome.fa.gz", "--annotation", fly / "refseq_genes.bed.gz")
    done = pirnakit(*make, "--positive", human, "--with-positives", code=1)
    assert "right species" in done.stderr and not done.stdout

"""Clusters and verdicts, against published clusters, planted ones, and reads of known origin."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from planted import Planted, overlap, per_base_f1, read_bed

AB42 = ("chr2R", 2144348, 2386719)


@pytest.fixture
def fly(pirnakit, shared, tmp_path):
    """Runs files of reads on the fly genome, and returns the result folder."""

    def run(*files, options=()):
        folder = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        paths = [shared / file for file in files]
        pirnakit("run", *paths, "--genome", shared / "fly_dm3/genome.fa.gz", *options, "-o", folder)
        return folder

    return run


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


@pytest.mark.parametrize("reads", ["reads/fly_ovary.fq.gz", "fly_dm3/ovary.bam"])
def test_the_ovary_gives_the_published_clusters(fly, shared, reads):
    folder, published = fly(reads), read_bed(shared / "fly_dm3/brennecke2007_clusters.bed")
    called = read_bed(folder / "clusters.bed")
    assert per_base_f1(published, called) >= 0.58
    assert sum(any(overlap(known, ours) for ours in called) for known in published) >= 12
    (index,) = (index for index, ours in enumerate(called) if overlap(ours, AB42))
    assert overlap(called[index], AB42) >= 0.95 * (AB42[2] - AB42[1])
    assert table(folder / "clusters.tsv").type.iloc[index] == "dual-strand"


def test_the_embryos_share_one_cluster_set(fly, shared):
    folder = fly(*(f"reads/fly_embryo_{number}.fq.gz" for number in (1, 2, 3)))
    published = read_bed(shared / "fly_dm3/brennecke2007_clusters.bed")
    assert per_base_f1(published, read_bed(folder / "clusters.bed")) >= 0.60
    counts, clusters = table(folder / "counts/clusters.unique.tsv"), table(folder / "clusters.tsv")
    assert list(counts.dtypes) == ["int64"] * 3
    assert counts.sum(axis=1).to_dict() == clusters.unique_reads.to_dict()


def test_controls_have_no_clusters(fly, pirnakit, shared, tmp_path):
    for reads in ["reads/fly_sperm.fq.gz", "fly_dm3/sperm.bam"]:
        assert read_bed(fly(reads) / "clusters.bed") == []
    assert all(overlap(ours, AB42) for ours in read_bed(fly("fly_dm3/s2_ago2ip.bam") / "clusters.bed"))
    pirnakit("run", shared / "reads/fly_bantam.bam", "-o", tmp_path / "bantam")
    assert read_bed(tmp_path / "bantam/clusters.bed") == []


def test_a_cockroach_and_flamenco_have_clusters(pirnakit, shared, tmp_path):
    pirnakit("run", shared / "reads/cockroach.bam", "-o", tmp_path)
    assert len(read_bed(tmp_path / "clusters.bed")) >= 5
    pirnakit("run", shared / "reads/fly_flamenco.bam", "-o", tmp_path)
    assert table(tmp_path / "clusters.tsv")[["type", "strand"]].values.tolist() == [["uni-strand", "+"]]


def test_planted_clusters_are_found_at_any_depth(pirnakit, tmp_path):
    """An eighth of the benchmark's genome, at its lowest depth and at five times that."""
    planted, counts = Planted(megabases=5, seed=2), []
    planted.write_genome(tmp_path / "genome.fa")
    for reads in (250_000, 1_250_000):
        planted.write_reads(tmp_path / "reads.fa", reads)
        pirnakit("run", tmp_path / "reads.fa", "--genome", tmp_path / "genome.fa", "-o", tmp_path)
        assert planted.f1(tmp_path / "clusters.bed") >= 0.9
        counts.append(len(read_bed(tmp_path / "clusters.bed")))
    assert max(counts) <= 1.1 * min(counts)


def test_pirnas_are_told_from_sperm_fragments_in_one_library(fly, shared, tmp_path):
    files = ["reads/fly_ovary.fq.gz", "reads/fly_sperm.fq.gz"]
    (tmp_path / "mixed.fq.gz").write_bytes(b"".join((shared / file).read_bytes() for file in files))
    verdicts = table(fly(tmp_path / "mixed.fq.gz") / "sequences.tsv.gz").prediction
    origins = table(fly(*files) / "counts/sequences.tsv.gz")
    origins = origins[origins.index.str.len().isin(range(24, 30))]

    (tmp_path / "te.fa").write_bytes(gzip.decompress((shared / "fly_dm3/transposons.fa.gz").read_bytes()))
    (tmp_path / "ovary.fa").write_text(
        "".join(f">{bases}\n{bases}\n" for bases in origins.index[origins.fly_ovary > 0])
    )
    script = "bowtie-build -q te.fa te && bowtie -f -v 2 -x te ovary.fa | cut -f 1"
    found = subprocess.run(
        script, shell=True, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout.split()
    shares = verdicts[found].mean(), verdicts[origins.index[origins.fly_sperm > 0]].mean()
    print(f"called: {shares[0]:.3f} of transposon-derived sequences, {shares[1]:.3f} of those from sperm")
    assert shares[0] >= 0.88
    assert shares[1] <= 0.15


def test_a_model_learned_from_a_library_works_on_clusters_it_never_saw(fly, pirnakit, tmp_path):
    folder = fly("reads/fly_ovary.fq.gz", options=["--learn-model", tmp_path / "own.model"])
    learned = json.loads((folder / "summary.json").read_text())["learned_model"]
    assert learned["held_out_clusters"] >= 10
    assert learned["auc"] > learned["auc_of_first_u"]
    rows = pirnakit("predict", folder / "pirnas.fa", "-m", tmp_path / "own.model").stdout.splitlines()[1:]
    assert sum(row.split("\t")[2] == "1" for row in rows) > 0.6 * len(rows)

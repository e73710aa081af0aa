"""The programs that take a run's files further: MultiQC, pyBigWig and pyDESeq2."""

import json
import subprocess
import sys

import pandas as pd
import pyBigWig
import pytest
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

SAMPLES = {
    "embryo_1": ("fly_embryo_1.fq.gz", "embryo"),
    "embryo_2": ("fly_embryo_2.fq.gz", "embryo"),
    "<script>3": ("fly_embryo_3.fq.gz", "embryo"),
    "ovary": ("fly_ovary.fq.gz", "ovary"),
}


@pytest.fixture(scope="module")
def cohort(pirnakit, shared, tmp_path_factory):
    folder, fly = tmp_path_factory.mktemp("cohort"), shared / "fly_dm3"
    rows = [f"{name},{shared / 'reads' / file},{group}\n" for name, (file, group) in SAMPLES.items()]
    (folder / "sheet.csv").write_text("sample,file,group\n" + "".join(rows))
    references = ["--genome", fly / "genome.fa.gz", "--transposons", fly / "transposons.fa.gz"]
    pirnakit("run", "--samples", folder / "sheet.csv", *references, "-o", folder / "out")
    return folder / "out"


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def test_multiqc_shows_every_section_with_our_numbers(cohort, tmp_path):
    command = [sys.executable, "-m", "multiqc", "--strict", "--no-version-check", "--no-ai", cohort]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    data = json.loads((tmp_path / "multiqc_data/multiqc_data.json").read_text())
    assert {f"pirnakit_{name}_plot" for name in ["classes", "lengths", "ping_pong"]} <= set(
        data["report_plot_data"]
    )
    lines = data["report_plot_data"]["pirnakit_ping_pong_plot"]["datasets"][0]["lines"]
    assert [[x for x, _ in line["pairs"]] for line in lines] == [list(range(1, 21))] * len(SAMPLES)
    assert "<script>3" not in (tmp_path / "multiqc_report.html").read_text()

    ovary = json.loads((cohort / "summary.json").read_text())["samples"][-1]
    general = table(tmp_path / "multiqc_data/multiqc_general_stats.txt")
    assert len(general) == len(SAMPLES)
    assert general.filter(like="ping_pong_z").loc["ovary"].item() == pytest.approx(
        ovary["ping_pong"]["z"], abs=0.01
    )
    classes = table(tmp_path / "multiqc_data/multiqc_pirnakit_classes_plot.txt").loc["ovary"]
    assert classes.sum() == ovary["input_reads"]
    reads = {entry["class"]: entry["reads"] for entry in ovary["classes"]}
    for name in ["piRNA", "siRNA", "other transposon", "rRNA", "tRNA", "unplaced"]:
        assert classes[name] == reads[name] > 0


def test_pybigwig_finds_each_clusters_unique_reads_in_the_tracks(cohort):
    tracks = [pyBigWig.open(str(cohort / f"tracks/ovary.unique.{strand}.bw")) for strand in ["plus", "minus"]]
    sizes, reads = (
        json.loads((cohort / "summary.json").read_text())["size_range"],
        table(cohort / "counts/clusters.unique.tsv").ovary,
    )
    assert reads.sum() > 1000
    for name, cluster in table(cohort / "clusters.tsv").iterrows():
        sums = [
            track.stats(cluster.chrom, cluster.start, cluster.end, type="sum", exact=True)[0]
            for track in tracks
        ]
        assert (
            sizes["min"] * reads[name] <= sum(abs(bases or 0) for bases in sums) <= sizes["max"] * reads[name]
        )
    assert all(pyBigWig.open(str(path)).isBigWig() for path in cohort.glob("tracks/*.bw"))


def test_pydeseq2_loads_every_matrix_and_tests_the_transposons(cohort):
    samples = table(cohort / "sample_summary.tsv")

    def load(path):
        return DeseqDataSet(
            counts=table(path).T, metadata=samples[["group"]], design="~group", n_cpus=1, quiet=True
        )

    assert [load(path).n_obs for path in cohort.glob("counts/*.tsv*")] == [len(SAMPLES)] * 8
    dataset = load(cohort / "counts/transposons.pirna.antisense.tsv")
    dataset.deseq2()
    statistics = DeseqStats(dataset, contrast=["group", "ovary", "embryo"], n_cpus=1, quiet=True)
    statistics.summary()
    assert statistics.results_df.pvalue.notna().sum() > 50

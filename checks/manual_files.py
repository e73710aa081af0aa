"""The files that the manual names. Formats are known by content, so one file can go by several names."""

import gzip
from itertools import islice
from pathlib import Path

from labelled import draw
from manual import ROOT

# The tutorials show what whole libraries give, and name them as the public data does.
PUBLIC = {
    "reads/bovine_serum.trimmed.fq.gz": "bovine_serum.trimmed.fq.gz",
    "reads/cockroach.bam": "cockroach.bam",
    "reads/fly_embryo_1.fq.gz": "fly_embryo_1.fq.gz gonad.fq.gz",
    "reads/fly_embryo_2.fq.gz": "fly_embryo_2.fq.gz",
    "reads/fly_embryo_3.fq.gz": "fly_embryo_3.fq.gz",
    "labelled/human_full_length_ncrna.fa.gz": "ncrnas.fa",
    "ncrna/fly.fa.gz": "zebrafish_ncrna.fa",
    "fly_dm3/genome.fa.gz": "genome.fa genome.fa.gz dm6.fa dm6.fa.gz",
    "fly_dm3/refseq_genes.bed.gz": "genes.gtf",
    "fly_dm3/transposons.fa.gz": "consensus.fa transposons.fa.gz",
    "fly_dm3/s2_ago2ip.bam": "control.bam",
    "fly_dm3/sperm.bam": "mutant.bam",
}
FIRST_READS = 20_000
SHORTENED = {
    "reads/fly_embryo_1.fq.gz": "wild_1_lane1.fq.gz lane1.fq.gz reads.fq.gz ovary.fq.gz",
    "reads/fly_embryo_2.fq.gz": "wild_1_lane2.fq.gz lane2.fq.gz",
    "reads/fly_embryo_3.fq.gz": "piwi_1.fq.gz piwi.fq.gz",
}
WRITTEN = {
    "sheet.csv": "sample,file,group\nwild_1,lane1.fq.gz,control\npiwi_1,piwi.fq.gz,mutant\n",
    # Simulated annotation.
    "trnas.bed": "chr2R\t5000000\t5000072\ttRNA-Gly\t0\t+\n",
    "mirbase.gff3": "##gff-version 3\nchr2R\t.\tmiRNA\t6000001\t6000024\t.\t+\t.\tID=a;Name=miR-1\n",
}
# What a page takes from another.
PRELUDES = {
    "serve.md": "pirnakit train labelled.tsv -o my.model",
    "results.md": "pirnakit run --samples sheet.csv --genome genome.fa -o cohort",
}


def stage_common(folder: Path, shared: Path) -> None:
    for source, names in PUBLIC.items():
        for name in names.split():
            (folder / name).symlink_to(shared / source)
    for source, names in SHORTENED.items():
        with gzip.open(shared / source) as lines:
            reads = b"".join(islice(lines, 4 * FIRST_READS))
        for name in names.split():
            (folder / name).write_bytes(reads)
    (folder / "pirnakit").symlink_to(ROOT)
    (folder / "examples").symlink_to(ROOT / "examples")
    (folder / "candidates.fa").symlink_to(ROOT / "examples/candidates.fa")


def stage_labelled(folder: Path, assembly: str) -> None:
    rows = draw(assembly, folder / "labelled.tsv", positives=150, negatives=150)
    (folder / "located.tsv").symlink_to("labelled.tsv")
    for name, label in [("pirnas.fa", 1), ("others.fa", 0)]:
        (folder / name).write_text(
            "".join(f">{row.id}\n{row.sequence}\n" for row in rows.itertuples() if row.label == label)
        )


def stage(folder: Path, common: Path, labelled: Path) -> None:
    """Links to what many pages share, and copies of what a page may write over."""
    for file in common.iterdir():
        (folder / file.name).symlink_to(file)
    for file in labelled.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    for name, text in WRITTEN.items():
        (folder / name).write_text(text)
    (folder / ".config/fish/completions").mkdir(parents=True)

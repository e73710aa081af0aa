"""The manual's links lead somewhere, and its `pirnakit` commands run on small real files."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from labelled import draw

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# `serve` never ends, and has checks of its own; no human genome is among the public data.
NOT_RUN = ("pirnakit serve", "--genome hg38.fa")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = (line for block in blocks for line in block.splitlines() if line.startswith("pirnakit "))
    return [line for line in lines if not any(part in line for part in NOT_RUN)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def stage(folder, shared, assembly):
    """The files that the manual names. Formats are known by content, so one file can go by several names."""
    rows = draw(assembly, folder / "labelled.tsv", positives=150, negatives=150)
    for name, label in [("pirnas.fa", 1), ("others.fa", 0)]:
        (folder / name).write_text(
            "".join(f">{row.id}\n{row.sequence}\n" for row in rows.itertuples() if row.label == label)
        )
    (folder / "sheet.csv").write_text(
        "sample,file,group\nwild,wild_1_lane1.fq.gz,control\npiwi,wild_1_lane2.fq.gz,mutant\n"
    )
    names = {
        ROOT / "examples": "examples",
        ROOT / "examples/candidates.fa": "candidates.fa",
        folder / "labelled.tsv": "located.tsv",
        shared / "labelled/human_full_length_ncrna.fa.gz": "ncrnas.fa",
        shared / "ncrna/fly.fa.gz": "zebrafish_ncrna.fa",
        shared / "fly_dm3/genome.fa.gz": "genome.fa genome.fa.gz dm6.fa dm6.fa.gz",
        shared / "fly_dm3/refseq_genes.bed.gz": "genes.gtf",
        shared / "fly_dm3/transposons.fa.gz": "consensus.fa transposons.fa.gz",
        shared / "fly_dm3/ovary.bam": "control.bam",
        shared / "fly_dm3/sperm.bam": "mutant.bam",
        shared / "reads/fly_ovary.fq.gz": "ovary.fq.gz gonad.fq.gz",
        shared / "reads/fly_embryo_1.fq.gz": "wild_1_lane1.fq.gz",
        shared / "reads/fly_embryo_2.fq.gz": "wild_1_lane2.fq.gz",
    }
    for source, aliases in names.items():
        for alias in aliases.split():
            (folder / alias).symlink_to(source)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands_run(page, shared, tmp_path):
    stage(tmp_path, shared, "hg38" if "--assembly hg38" in " ".join(commands(page)) else "dm6")
    path = os.pathsep.join([str(ROOT / "target/release"), os.environ["PATH"]])
    for command in commands(page):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env={"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"

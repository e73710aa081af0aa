"""What each block that needs a reference adds to the default method on fly reads, under the strict protocol.

The piRNAs are the ovary's distinct sequences of 24 to 29 nt that the screen passes and the genome holds. The
negatives are exon pieces, or such sequences of the sperm library, which are degradation fragments. No label
looks at transposons or at flanking bases, so no block can read it back.
"""

import gzip
import io
import json
import os
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from harness import DATA, SCRATCH, Figure, pirnakit

FLY = DATA / "fly_dm3"
GENOME = ("--genome", FLY / "genome.fa.gz")
STRICT = ("--assembly", "dm3", "--split", "blocks", "--match-length", "--sample", 4000)
# Only the block under test gets its reference, or the default might use it of its own accord.
BLOCKS = {
    "pairing": ("--transposons", FLY / "transposons.fa.gz"),
    "flanks": GENOME,
    "inverted-repeats": GENOME,
}
call = partial(pirnakit, threads=os.cpu_count() or 1)


def labelled(library: str) -> pd.DataFrame:
    """A library's located sequences of piRNA size with the label 1, and as many exon pieces with 0."""
    folder, sequences = SCRATCH / f"blocks-{library}", SCRATCH / "blocks.txt"
    call("run", FLY / f"{library}.bam", "-o", folder)
    with gzip.open(folder / "sequences.tsv.gz") as file:
        rows = pd.read_csv(file, sep="\t")
    kept = rows["sequence"].str.len().between(24, 29) & rows["class"].isin(["piRNA", "other"])
    sequences.write_text("\n".join(rows["sequence"][kept]))
    genes = ("--annotation", FLY / "refseq_genes.bed.gz")
    table = call("negatives", *GENOME, *genes, "--positive", sequences, "--with-positives")
    return pd.read_csv(io.StringIO(table), sep="\t")


def default_kernels(table: Path) -> list[list[str]]:
    """The kernels of each stage of the default method: from the sequence, and then with its locus."""
    model = SCRATCH / "blocks.model"
    call("train", table, "--assembly", "dm3", "--sample", 100, "-o", model)
    stages = json.loads(call("models", model, "--json"))["stages"]
    return [[kernel["features"] for kernel in stage["kernels"]] for stage in stages]


def gains(name: str, table: Path, kernels: list[str]) -> list[Figure]:
    def evaluate(*blocks: str) -> dict[str, Any]:
        references = [argument for block in blocks for argument in BLOCKS[block]]
        options = (*references, *STRICT, "--kernels", ",".join([*kernels, *blocks]), "--json")
        return dict(json.loads(call("evaluate", table, *options)))

    without = evaluate()
    readings = (
        f"SD {without['sd']['auc']:.3f}; ACC {without['accuracy']:.3f}; {without['positives']} rows a class"
    )
    figures = [Figure(name, without["auc"], "AUC", readings)]
    for block in BLOCKS:
        added = evaluate(block)
        readings = f"ACC {added['accuracy'] - without['accuracy']:+.3f}"
        figures.append(Figure(f"  gain from {block}", added["auc"] - without["auc"], "AUC", readings))
    return figures


def run() -> list[Figure]:
    ovary, sperm = labelled("ovary"), labelled("sperm").query("label == 1")
    pirnas = ovary.query("label == 1")
    fragments = sperm[~sperm["sequence"].isin(pirnas["sequence"])].assign(label=0)
    figures, table = [], SCRATCH / "blocks.tsv"
    for negatives, rows in {"exon pieces": ovary, "sperm reads": pd.concat([pirnas, fragments])}.items():
        rows.drop(columns=["id", "class", "feature"]).to_csv(table, sep="\t", index=False)
        for stage, kernels in zip(("sequence", "sequence and locus"), default_kernels(table), strict=True):
            figures += gains(f"ovary reads against {negatives}, by {stage}", table, kernels)
    return figures

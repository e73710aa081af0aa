"""Samples of the labelled public data, at the sizes that the papers use."""

import gzip
import json
import random
from pathlib import Path
from typing import Any

import pandas as pd
from harness import DATA, pirnakit

TABLES = {"hg38": DATA / "labelled/human_hg38.tsv.gz", "dm6": DATA / "labelled/fly_dm6.tsv.gz"}
PIRPRED_ROWS_PER_CLASS = {"hg38": 7500, "dm6": 5000}


def draw(assembly: str, path: Path, *, positives: int, negatives: int, seed: int = 1) -> Any:
    """Writes random rows to `path` in random order, and returns them."""
    rows = pd.read_csv(TABLES[assembly], sep="\t")
    counts = {1: positives, 0: negatives}
    drawn = pd.concat(rows[rows.label == label].sample(n, random_state=seed) for label, n in counts.items())
    drawn = drawn.sample(frac=1, random_state=seed)
    drawn.to_csv(path, sep="\t", index=False)
    return drawn


def evaluate(*arguments: object) -> Any:
    return json.loads(pirnakit("evaluate", *arguments, "--json", threads=2))


def evaluate_pirpred(assembly: str, *options: object) -> Any:
    """Brayet's design: five folds of equal classes."""
    design = ["--assembly", assembly, "--sample", PIRPRED_ROWS_PER_CLASS[assembly], "--folds", 5]
    return evaluate(TABLES[assembly], "--method", "pirpred", *design, *options)


def seyeddokht_design(folder: Path) -> list[object]:
    """The arguments for ten folds of 515 piRNAs and 1,206 full-length ncRNAs."""
    arguments: list[object] = ["--method", "seyeddokht", "--folds", 10]
    sources = {"positive": ("human_pirnabank", 515), "negative": ("human_full_length_ncrna", 1206)}
    for role, (name, count) in sources.items():
        records = gzip.decompress((DATA / f"labelled/{name}.fa.gz").read_bytes()).decode().split(">")[1:]
        path = folder / f"{role}.fa"
        path.write_text("".join(f">{record}" for record in random.Random(1).sample(records, count)))
        arguments += [f"--{role}", path]
    return arguments

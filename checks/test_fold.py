"""`pirnakit fold` against ViennaRNA. PIRNAKIT_FULL=1 runs the full comparison, which takes some minutes."""

import csv
import gzip
import io
import math
import os
import random

import pytest
import RNA

FULL = os.environ.get("PIRNAKIT_FULL") == "1"
RT = 310.15 * 1.98717e-3
COLUMNS = ["id", "sequence", "structure", "mfe", "ensemble_energy", "mfe_frequency"]


def rnafold(sequence):
    model = RNA.md()
    model.compute_bpp = 0
    # With T for U, ViennaRNA misses the special hairpins.
    compound = RNA.fold_compound(sequence.upper().replace("T", "U"), model)
    structure, mfe = compound.mfe()
    compound.exp_params_rescale(mfe)
    return structure, mfe, compound.pf()[1]


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def assert_agrees(pirnakit, sequences):
    fasta = "".join(f">s{index}\n{sequence}\n" for index, sequence in enumerate(sequences))
    rows = table(pirnakit("fold", "-", input=fasta).stdout)
    ties, worst = 0, 0.0
    for sequence, row in zip(sequences, rows, strict=True):
        structure, mfe, ensemble_energy = rnafold(sequence)
        assert round(100 * float(row["mfe"])) == round(100 * mfe), sequence
        worst = max(worst, abs(float(row["ensemble_energy"]) - ensemble_energy))
        assert worst < 0.01, sequence
        assert float(row["mfe_frequency"]) == pytest.approx(math.exp((ensemble_energy - mfe) / RT), rel=0.01)
        if row["structure"] != structure:
            ties += 1
            energy = RNA.energy_of_struct(sequence.upper().replace("T", "U"), row["structure"])
            assert round(100 * energy) == round(100 * mfe), sequence
    print(f"\n{len(rows)} sequences: {ties} other structures, ensemble energy within {worst:.5f} kcal/mol")
    assert ties <= 0.001 * len(rows)


@pytest.mark.parametrize(
    ("letters", "shortest", "longest", "quick", "full"),
    [
        ("ACGU", 15, 40, 5_000, 100_000),
        ("ACGU", 41, 300, 60, 2_000),
        ("ACGU", 1, 14, 500, 5_000),
        ("ACGU" * 8 + "NNNRYSWKMBDHV", 15, 70, 1_000, 10_000),
        ("CG", 15, 110, 100, 1_000),
        ("AU", 15, 110, 100, 1_000),
        ("ACGU", 600, 1_200, 1, 5),
        ("ACGU", 5_000, 5_000, 0, 1),
    ],
    ids=["short", "medium", "tiny", "ambiguous", "gc", "au", "long", "very-long"],
)
def test_random_sequences_fold_as_in_viennarna(pirnakit, letters, shortest, longest, quick, full):
    if not FULL and not quick:
        pytest.skip("part of the full comparison")
    generator = random.Random(f"{letters}{shortest}")
    lengths = [generator.randint(shortest, longest) for _ in range(full if FULL else quick)]
    assert_agrees(pirnakit, ["".join(generator.choices(letters, k=length)) for length in lengths])


def test_repeats_break_their_many_ties_as_viennarna_does(pirnakit):
    units = ["GC", "AU", "GU", "CAG", "CUG", "GGC", "GGGAAACCC", "GCGCUUCGGCGCA", "ACAGUGCU", "GGUUACC"]
    assert_agrees(pirnakit, [(unit * 60)[:length] for unit in units for length in (21, 30, 47, 80, 120)])


def sequences_in(path):
    with gzip.open(path, "rt") as text:
        if ".tsv" in path.suffixes:
            return [row["sequence"] for row in csv.DictReader(text, delimiter="\t")]
        return ["".join(record.splitlines()[1:]) for record in ("\n" + text.read()).split("\n>")[1:]]


@pytest.mark.parametrize(
    ("files", "quick"),
    [("labelled/*[0-9].tsv.gz", 2_000), ("labelled/*.fa.gz", 2_000), ("ncrna/*.fa.gz", 100)],
)
def test_real_sequences_fold_as_in_viennarna(pirnakit, shared, files, quick):
    sequences = sorted({sequence for path in shared.glob(files) for sequence in sequences_in(path)})
    # ViennaRNA needs about an hour for the longest rRNA precursor.
    sequences = [sequence for sequence in sequences if len(sequence) <= (5_000 if FULL else 400)]
    if not FULL:
        sequences = random.Random(1).sample(sequences, quick)
    assert sequences
    assert_agrees(pirnakit, sequences)


def test_threads_and_instruction_sets_write_the_same_bytes(pirnakit, shared):
    path = shared / "labelled" / "human_pirnabank.fa.gz"
    expected = pirnakit("fold", path, "-t", 1).stdout
    assert list(table(expected)[0]) == COLUMNS
    assert pirnakit("fold", path, "-t", 3).stdout == expected
    assert pirnakit("fold", path, env=os.environ | {"PIRNAKIT_SIMD": "baseline"}).stdout == expected


def test_too_long_a_sequence_is_refused_by_line_and_leaves_no_output(pirnakit, tmp_path):
    fasta = tmp_path / "long.fa"
    fasta.write_text(f">allowed\n{'ACGU' * 3_750}\n>titin\n{'ACGU' * 25_000}\n")
    done = pirnakit("fold", fasta, "-o", tmp_path / "folds.tsv", code=1, timeout=5)
    assert "long.fa, line 3: titin has 100000 nt" in done.stderr
    assert list(tmp_path.iterdir()) == [fasta]

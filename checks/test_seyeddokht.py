"""The 48 features against a plain twin on ViennaRNA's structures, and the paper's design."""

import math
import random
import re

import pytest
import RNA
from labelled import evaluate, seyeddokht_design
from libsvm_peer import features

MOTIFS = "ANAA CNTG CNTA CTNT CNTC CAC CNTNT GNCA ATA ANTT TGNNT GNAC CTT ANNCT AGNG"
RT = 310.15 * 1.98717e-3


def matches(motif, sequence):
    return len(re.findall(f"(?={motif.replace('N', '.')})", sequence))


def over(numerator, denominator):
    return numerator / denominator if denominator else 0


def pairs_of(structure):
    return {(i - 1, j - 1) for i, j in enumerate(RNA.ptable(structure)) if 0 < i < j}


def count_stems(pairs):
    """A stem begins at a pair that has a close neighbour inside it and none outside."""

    def has_neighbour(i, j, inward):
        return any((i + inward * a, j - inward * b) in pairs for a in (1, 2) for b in (1, 2))

    return sum(has_neighbour(i, j, 1) and not has_neighbour(i, j, -1) for i, j in pairs)


def plain_features(sequence):
    compound = RNA.fold_compound(sequence.replace("T", "U"))
    structure, mfe = compound.mfe()
    compound.exp_params_rescale(mfe)
    ensemble, pairs, length = compound.pf()[1], pairs_of(structure), len(sequence)
    stems, dg, gc_percent = count_stems(pairs), mfe / length, 100 * matches("[GC]", sequence) / length
    au, gc, gu = (
        sum({sequence[i], sequence[j]} == set(kind) for i, j in pairs) for kind in ("AT", "GC", "GT")
    )
    return [
        *(matches(motif, sequence) for motif in MOTIFS.split()),
        gc_percent,
        *(100 * matches(x + y, sequence) / (length - 1) for x in "ACGT" for y in "ACGT"),
        *(over(dg, gc_percent), over(dg, stems), dg / (stems + 1), over(mfe, len(pairs))),
        *(
            dg,
            len(pairs) / length,
            ensemble / length,
            math.exp((ensemble - mfe) / RT),
            (mfe - ensemble) / length,
        ),
        *(count / length for count in (au, gc, gu)),
        over(len(pairs), stems),
        *(over(over(100 * count, len(pairs)), stems) for count in (au, gu, gc)),
    ]


def test_the_twin_counts_stems_as_micropred_does():
    stems = {"((....))": 1, "(((.(((....))).)))": 1, "(((..(((....))))))": 2, "(((..(....)..)))": 1}
    stems |= {"(((....)))(((....)))": 2, "((((((....)))(((....))))))": 3}
    assert {structure: count_stems(pairs_of(structure)) for structure in stems} == stems


def test_the_48_features_agree_with_the_plain_twin(tmp_path):
    generator = random.Random(1)
    lengths = [generator.randint(15, 40) for _ in range(1500)] + [
        generator.randint(41, 160) for _ in range(60)
    ]
    sequences = [
        "A" * 28,
        "AT" * 14,
        "GGGGNAAACCCCTNAA",
        *("".join(generator.choices("ACGT", k=n)) for n in lengths),
    ]
    (tmp_path / "list.txt").write_text("\n".join(sequences))
    for sequence, found in zip(
        sequences, features(tmp_path / "list.txt", "--set", "seyeddokht"), strict=True
    ):
        assert list(found) == pytest.approx(plain_features(sequence), rel=1e-3, abs=1e-5), sequence


@pytest.mark.parametrize("subset", ["S4", "S5"])
def test_the_papers_accuracy_is_reached_and_rests_on_length(shared, tmp_path, subset):
    design = [*seyeddokht_design(tmp_path), "--features", subset]
    assert evaluate(*design)["accuracy"] >= 0.98
    assert evaluate(*design, "--match-length")["auc"] < 0.7

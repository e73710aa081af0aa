"""The installed Python package, against the command."""

import io
import json
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pirnakit as package
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

CANDIDATES = Path(__file__).resolve().parents[1] / "examples" / "candidates.fa"
PIRNA = "TGAGATCAGGAGTTCAAGCTATGAGGTTGT"


def random_sequences(count, shortest=20, longest=35):
    generator = random.Random(1)
    return ["".join(generator.choices("ACGU", k=generator.randint(shortest, longest))) for _ in range(count)]


def assert_same_table(columns, done):
    """The command rounds to four decimals."""
    expected = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    pd.testing.assert_frame_equal(pd.DataFrame(columns), expected, check_dtype=False, rtol=0, atol=5.1e-5)


@pytest.fixture(scope="module")
def fly(shared):
    table = pd.read_csv(shared / "labelled" / "fly_dm6.tsv.gz", sep="\t")
    return table.groupby("label").sample(300, random_state=1).sample(frac=1, random_state=1)


@pytest.fixture
def fly_file(fly, tmp_path):
    fly.to_csv(tmp_path / "fly.tsv", sep="\t", index=False)
    return tmp_path / "fly.tsv"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"raw": True}, ["--raw"]),
        ({"prior": 0.1, "threshold": 0.2}, ["--prior=0.1", "--threshold=0.2"]),
    ],
)
def test_verdicts_are_the_commands_over_several_batches(pirnakit, options, flags):
    sequences = random_sequences(40_000)
    done = pirnakit("predict", "-", *flags, input="\n".join(sequences))
    assert_same_table(package.predict(sequences, **options), done)


def test_sequences_come_back_in_order_whether_or_not_they_were_normal():
    given = random_sequences(40_000)
    normal = [sequence.replace("U", "T") for sequence in given]
    given[::3] = normal[::3]
    assert package.predict(given)["sequence"] == normal


def test_a_path_is_read_as_the_command_reads_it(pirnakit):
    assert_same_table(package.predict(CANDIDATES), pirnakit("predict", CANDIDATES))


def test_loci_count_from_a_data_frame_and_from_tuples(pirnakit, fly, fly_file):
    done = pirnakit("predict", fly_file, "--model", "fly-dm6")
    assert "sequence and location" in done.stdout
    assert_same_table(package.predict(fly, "fly-dm6"), done)
    loci = fly[["chrom", "start", "end", "strand"]].itertuples(index=False)
    assert_same_table(package.predict(fly["sequence"], "fly-dm6", ids=fly["id"], loci=loci), done)


def test_folds_are_the_commands(pirnakit):
    sequences = random_sequences(2_000, 15, 60)
    assert_same_table(package.fold(sequences), pirnakit("fold", "-", input="\n".join(sequences)))


@pytest.mark.parametrize("name", ["seyeddokht", "pirpred"])
def test_features_are_the_commands(pirnakit, fly, fly_file, name):
    done = pirnakit("features", fly_file, "--set", name, "--assembly", "dm6")
    expected = pd.read_csv(io.StringIO(done.stdout), sep="\t").drop(columns=["id", "sequence"])
    values, names = package.features(fly, name, assembly="dm6", return_names=True)
    assert names == list(expected.columns)
    np.testing.assert_array_equal(values, expected.to_numpy(np.float32))


def test_a_trained_model_is_the_commands(pirnakit, fly, fly_file, tmp_path):
    pirnakit(
        "train", fly_file, "--method=pirpred", "--assembly=dm6", "--seed=7", "-o", tmp_path / "command.model"
    )
    package.train(fly, method="pirpred", assembly="dm6", seed=7).save(tmp_path / "python.model")
    verdicts = [pirnakit("predict", fly_file, "-m", model).stdout for model in tmp_path.glob("*.model")]
    assert verdicts[0] == verdicts[1]


def test_a_run_writes_the_commands_files(pirnakit, shared, tmp_path):
    reads = shared / "reads" / "fly_flamenco.bam"
    pirnakit("run", reads, "--size-range=24-29", "-o", tmp_path / "command")
    summary = package.run(reads, tmp_path / "python", size_range=(24, 29))
    assert summary["pirnas_found"]
    assert summary == json.loads((tmp_path / "command" / "summary.json").read_text())
    assert subprocess.run(["diff", "-r", "command", "python"], cwd=tmp_path, check=False).returncode == 0


@pytest.mark.parametrize(
    "form",
    [
        PIRNA,
        (PIRNA.lower().replace("t", "u"),),
        iter([PIRNA]),
        np.array([PIRNA]),
        np.array([[PIRNA]], dtype=object),
        pd.Series([PIRNA], index=[5], dtype="string"),
        pd.DataFrame({"Sequence": [PIRNA], "label": ["up in tumours"], "chrom": ["chr1"]}),
        {"seq1": PIRNA},
    ],
)
def test_every_container_gives_the_same_row(form):
    pd.testing.assert_frame_equal(pd.DataFrame(package.predict(form)), pd.DataFrame(package.predict([PIRNA])))


def test_no_sequences_give_empty_columns():
    assert pd.DataFrame(package.predict([])).shape == pd.DataFrame(package.fold([])).shape == (0, 6)
    assert package.features([]).shape == (0, 48)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: package.predict([PIRNA, "MKVLA"]), ValueError, "sequence 2: .*protein"),
        (lambda: package.predict(pd.Series([PIRNA, np.nan])), TypeError, "sequence 2 is nan"),
        (lambda: package.predict(str(CANDIDATES)), ValueError, "pathlib.Path"),
        (lambda: package.predict(Path("absent.fa")), FileNotFoundError, "absent.fa"),
        (lambda: package.predict(PIRNA, "absent"), ValueError, "built-in model"),
        (lambda: package.predict(PIRNA, ids=["a", "b"]), ValueError, "1 sequences, but 2"),
        (lambda: package.predict(PIRNA, loci=[("chr2L", 9, 3, "+")]), ValueError, "ends"),
        (lambda: package.predict(PIRNA, loci=[("chr2L", -1, 3, "+")]), ValueError, "not a locus"),
        (lambda: package.predict(PIRNA, prior=2), ValueError, "^`prior=` must"),
        (lambda: package.predict(PIRNA, "fly-dm6"), ValueError, "add `genome=` FASTA"),
        (lambda: package.train([PIRNA], [1], positive_weight=0), ValueError, "`positive_weight=` must"),
        (lambda: package.fold("A" * 20_000), ValueError, "20000 nt"),
        (lambda: package.train([PIRNA], ["yes"]), ValueError, "not a label"),
        (lambda: package.train([PIRNA], [1], cots=1), ValueError, "cots"),
        (lambda: package.PirnaClassifier().predict([PIRNA]), NotFittedError, "not fitted"),
    ],
)
def test_faults_are_exceptions_that_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_training_matches_lengths_as_the_command_does(pirnakit, tmp_path):
    sequences, labels = random_sequences(60, 24, 29) + random_sequences(30, 90, 120), [1] * 60 + [0] * 30
    pd.DataFrame({"sequence": sequences, "label": labels}).to_csv(tmp_path / "rows.csv", index=False)
    pirnakit("train", tmp_path / "rows.csv", "--match-length", "-o", tmp_path / "command.model")
    with pytest.warns(UserWarning, match="60 pairs of matched lengths; `no_match_length=`"):
        package.train(tmp_path / "rows.csv").save(tmp_path / "python.model")
    assert (tmp_path / "python.model").read_bytes() == (tmp_path / "command.model").read_bytes()
    with pytest.warns(UserWarning, match="use `match_length=`"):
        assert "30 others" in str(package.PirnaClassifier(no_match_length=True).fit(sequences, labels).model_)


def test_a_workbooks_unread_sheets_are_named(tmp_path):
    workbook = CANDIDATES.parents[1] / "crates/pirnakit/tests/workbooks/two_sheets.xlsx"
    for call in (package.predict, lambda file: package.run(file, tmp_path)):
        with pytest.warns(UserWarning, match='"up" is read, not "down"'):
            call(workbook)


def test_a_learned_model_never_replaces_the_sample_sheet(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(f"sample,file\na,{CANDIDATES}\n")
    with pytest.raises(ValueError, match="sheet.csv"):
        package.run(sheet, tmp_path / "result", learn_model=sheet)
    assert sheet.read_text().startswith("sample,file")


def test_the_estimator_learns_in_cross_validation_and_not_from_shuffled_labels(fly):
    estimator = package.PirnaClassifier(threads=1)
    real, shuffled = (
        cross_val_score(estimator, list(fly["sequence"]), labels, cv=3, scoring="roc_auc").mean()
        for labels in (fly["label"], np.random.default_rng(1).permutation(fly["label"]))
    )
    assert real > 0.75
    assert shuffled < 0.6


def test_the_estimator_is_tuned_cloned_and_pickled(fly):
    estimator = package.PirnaClassifier("pirpred", assembly="dm6", fusion="mean")
    search = GridSearchCV(estimator, {"neighbours": np.array([2, 4])}, cv=2, error_score="raise")
    best = search.fit(fly, fly["label"]).best_estimator_
    assert clone(best).get_params() == best.get_params()
    copy = pickle.loads(pickle.dumps(best))
    np.testing.assert_array_equal(copy.predict_proba(fly), best.predict_proba(fly))
    np.testing.assert_array_equal(copy.predict(fly), best.decision_function(fly) >= 0)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_child_processes_work_after_the_parent_has(start):
    sequences = random_sequences(5_000)
    expected = package.predict(sequences)["score"]
    with multiprocessing.get_context(start).Pool(2) as pool:
        for columns in pool.map_async(package.predict, [sequences] * 2).get(timeout=60):
            np.testing.assert_array_equal(columns["score"], expected)


def test_another_thread_runs_during_a_call_and_its_ctrl_c_stops_it():
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    long_folding = random_sequences(300, 2_000, 2_000)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        package.fold(long_folding, threads=1)
    assert time.monotonic() - start < 10
    busy = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - busy < 0.05, "the work goes on in the background"


def test_only_the_estimator_needs_scikit_learn():
    script = f"import sys; sys.modules['sklearn'] = None; from pirnakit import *; predict('{PIRNA}')"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

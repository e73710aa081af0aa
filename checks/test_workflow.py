"""Real Snakemake on the three embryo libraries, against one `run`."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
RELEASE = ROOT / "target" / "release"
# The names are out of alphabetical order, and hold what a shell, a path or a wildcard could trip on.
NAMES = ["wild 2/b", "-a {1} 'x' $HOME", "piwi"]


def snakemake(folder, settings, *flags, programs=RELEASE):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "workflow" / "Snakefile", *flags, "--config"]
    return subprocess.Popen(
        [*command, "samples=sheet.csv", *(f"{name}={path}" for name, path in settings.items())],
        cwd=folder,
        env=os.environ | {"PATH": os.pathsep.join([str(programs), os.environ["PATH"]])},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(process, succeeds=True):
    log = process.communicate(timeout=120)[0]
    assert (process.returncode == 0) == succeeds, log
    return log


@pytest.fixture
def references(shared, tmp_path):
    reads = [shared / "reads" / f"fly_embryo_{number}.fq.gz" for number in (1, 2, 3)]
    rows = zip(NAMES, reads, ["control", "control", "mutant"], strict=True)
    lines = ["Sample;File;Group", *(";".join(map(str, row)) for row in rows), ";;"]
    (tmp_path / "sheet.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    return {name: shared / "fly_dm3" / f"{name}.fa.gz" for name in ("genome", "transposons")}


def assert_same_as_one_run(pirnakit, folder, references):
    options = [f"--{name}={path}" for name, path in references.items()]
    pirnakit("run", "--samples", folder / "sheet.csv", *options, "-o", folder / "one")
    assert (folder / "one" / "clusters.bed").read_text()
    for file in filter(Path.is_file, (folder / "one").rglob("*")):
        assert file.read_bytes() == (folder / "results" / file.relative_to(folder / "one")).read_bytes(), file


def test_the_workflow_writes_the_bytes_of_one_run_and_spares_other_files(pirnakit, references, tmp_path):
    finish(snakemake(tmp_path, references, "--cores=2"))
    assert_same_as_one_run(pirnakit, tmp_path, references)

    own = [tmp_path / "results" / name for name in ("notes.txt", "counts/deseq.R", "tracks/session.xml")]
    for file in own:
        file.write_text("mine")
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"piwi", b"aub"))
    log = finish(snakemake(tmp_path, references, "--cores=2"))
    assert log.count("rule prepare:") == 1
    assert [file.read_text() for file in own] == ["mine"] * 3
    assert not list((tmp_path / "results" / "tracks").glob("piwi*"))
    assert_same_as_one_run(pirnakit, tmp_path, references)


def test_the_workflow_resumes_after_a_killed_job(pirnakit, references, tmp_path):
    # The joint step waits on this pipe in place of its transposons, with its folder already open.
    pipe, wrapper = tmp_path / "pipe", tmp_path / "bin" / "pirnakit"
    os.mkfifo(pipe)
    wrapper.parent.mkdir()
    arguments = '"${@/#--transposons=*/--transposons=pipe}"'
    wrapper.write_text(f'#!/bin/bash\necho $$ > pid\nexec "{RELEASE}/pirnakit" {arguments}\n')
    wrapper.chmod(0o755)
    process = snakemake(tmp_path, references, "--cores=2", "--retries=0", programs=wrapper.parent)
    writer = None
    while writer is None:
        assert process.poll() is None, process.stdout.read()
        try:
            writer = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            time.sleep(0.05)
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
    os.close(writer)
    finish(process, succeeds=False)
    assert not (tmp_path / "results" / "summary.json").exists()

    log = finish(snakemake(tmp_path, references, "--cores=2"))
    assert "rule join:" in log
    assert "rule prepare:" not in log
    assert_same_as_one_run(pirnakit, tmp_path, references)


def test_every_job_declares_what_a_scheduler_needs(references, tmp_path):
    log = finish(snakemake(tmp_path, references, "--cores=64", "--dry-run"))
    assert log.count("threads: ") == log.count("mem_mb=") == log.count("runtime=") == len(NAMES) + 1

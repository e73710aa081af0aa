"""Each way of installing, used outside the checkout. Those that compile afresh need PIRNAKIT_FULL=1."""

import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CANDIDATES = (ROOT / "examples" / "candidates.fa").read_text()
CRATES_IO_LIMIT_BYTES = 10_000_000
full = pytest.mark.skipif(
    os.environ.get("PIRNAKIT_FULL") != "1", reason="compiles afresh; set PIRNAKIT_FULL=1"
)


def call(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def assert_works(pirnakit, tmp_path):
    def check(prefix):
        verdicts = call(prefix / "bin" / "pirnakit", "predict", "-", input=CANDIDATES, cwd=tmp_path)
        assert verdicts == pirnakit("predict", "-", input=CANDIDATES).stdout
        (tmp_path / "reads.fa").write_text(CANDIDATES)
        call(prefix / "bin" / "pirnakit", "run", "reads.fa", "-o", "result", cwd=tmp_path)
        assert "pirnas_found" in json.loads((tmp_path / "result" / "summary.json").read_text())
        assert (tmp_path / "result" / "report.html").exists()

    return check


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A clone of the last commit."""
    clone = tmp_path_factory.mktemp("clone")
    call("git", "clone", "--quiet", ROOT, clone, cwd=clone)
    return clone.as_uri()


@pytest.fixture(scope="module")
def crates(tmp_path_factory):
    target = tmp_path_factory.mktemp("target")
    call("cargo", "package", "--no-verify", "--allow-dirty", "--target-dir", target, cwd=ROOT)
    return sorted((target / "package").glob("*.crate"))


def pip_install(requirement, folder):
    call(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)
    python = folder / "venv" / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement, cwd=folder)
    script = "import pirnakit; print(*pirnakit.predict('GCAUUGGUGGUUCAGUGGUAGAAUUCUCGC')['reason'])"
    assert call(python, "-c", script, cwd=folder) == "tRNA fragment (tRNA-Gly)\n"
    return folder / "venv"


def test_the_wheel_installs(assert_works, tmp_path):
    """`.ci/run` builds it."""
    wheel = max((ROOT / "target" / "wheels").glob("*.whl"), key=os.path.getmtime)
    assert_works(pip_install(wheel, tmp_path))


def test_the_crates_are_small_enough_to_publish(crates):
    assert [crate.stat().st_size < CRATES_IO_LIMIT_BYTES for crate in crates] == [True, True]


@full
def test_pip_installs_from_git(assert_works, git_url, tmp_path):
    assert_works(pip_install(f"git+{git_url}", tmp_path))


@full
def test_cargo_installs_from_git(assert_works, git_url, tmp_path):
    call("cargo", "install", "--locked", "--git", git_url, "pirnakit-cli", "--root", tmp_path, cwd=tmp_path)
    assert_works(tmp_path)


@full
def test_the_packaged_crates_install(assert_works, crates, tmp_path):
    for crate in crates:
        with tarfile.open(crate) as archive:
            archive.extractall(tmp_path, filter="data")
    library, command = (tmp_path / crate.stem for crate in crates)
    patch = f"patch.crates-io.pirnakit.path='{library}'"
    call("cargo", "install", "--path", command, "--config", patch, "--root", tmp_path, cwd=tmp_path)
    assert_works(tmp_path)


def test_every_command_has_an_example_and_is_completed(pirnakit, tmp_path):
    listing = pirnakit("--help").stdout.split("Commands:")[1].split("Options:")[0]
    commands = set(re.findall(r"^  (\w+)", listing, re.MULTILINE)) - {"help"}
    assert {"predict", "run", "completions"} <= commands
    for command in commands:
        assert f"pirnakit {command}" in pirnakit(command, "--help").stdout.split("Example")[1]
    press_tab = (
        'COMP_WORDS=(pirnakit ""); COMP_CWORD=1; _pirnakit pirnakit "" pirnakit; echo "${COMPREPLY[@]}"'
    )
    offered = call("bash", input=pirnakit("completions", "bash").stdout + press_tab, cwd=tmp_path)
    assert commands <= set(offered.split())


def test_the_citation_names_this_version(pirnakit):
    version = pirnakit("--version").stdout.split()[1]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()

"""Fixtures for the checks against other tools and real data. `.ci/run` installs what they need."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of public data; see docs/development.md."""
    folder = Path(os.environ.get("PIRNAKIT_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public data in {folder}; set PIRNAKIT_DATA")
    return folder


@pytest.fixture(scope="session")
def pirnakit():
    """Calls the release binary, and fails unless it exits with `code`."""
    binary = ROOT / "target" / "release" / "pirnakit"

    def call(*arguments, code=0, **options):
        command = [binary, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == code, done.stderr
        return done

    return call

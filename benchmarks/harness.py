"""What every benchmark shares: paths, clocks and the record of one figure."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "target" / "release" / "pirnakit"
DATA = Path(os.environ.get("PIRNAKIT_DATA", ROOT.parent / "shared" / "data"))
SCRATCH = ROOT / "target" / "benchmarks"


@dataclass(frozen=True)
class Figure:
    """One measured value, and the readings behind it."""

    name: str
    value: float
    unit: str
    readings: str = ""


def ratio(name: str, peer_seconds: float, our_seconds: float) -> Figure:
    """How many times faster than the peer we are."""
    return Figure(name, peer_seconds / our_seconds, "x", f"{peer_seconds:.3f} s against {our_seconds:.3f} s")


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of `work`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def avx2_alone() -> AbstractContextManager[object]:
    """Within the block, pirnakit uses no AVX-512."""
    return mock.patch.dict(os.environ, PIRNAKIT_SIMD="avx2")


def pirnakit(*arguments: object, threads: int = 1) -> str:
    """Runs the whole process and returns its standard output."""
    command = [str(BINARY), *map(str, arguments), "--threads", str(threads)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def seconds_and_peak_megabytes(*arguments: object, threads: int = 1) -> tuple[float, float]:
    """Runs the whole process once under GNU time, which sees the child's memory alone."""
    command = ["time", "-f", "%e %M", str(BINARY), *map(str, arguments), "--threads", str(threads)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    seconds, kilobytes = done.stderr.splitlines()[-1].split()
    return float(seconds), float(kilobytes) / 1024

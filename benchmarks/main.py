"""Prints the figures of the named topics, or of all. Each topic is a module `bench_TOPIC` with a `run()`."""

import importlib
import sys
from pathlib import Path

from harness import SCRATCH


def main(topics: list[str]) -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(topics) - set(known):
        sys.exit(f"unknown topic {', '.join(unknown)}; choose from {', '.join(known)}")
    SCRATCH.mkdir(parents=True, exist_ok=True)
    for topic in topics or known:
        print(f"\n## {topic}", flush=True)
        for figure in importlib.import_module(f"bench_{topic}").run():
            print(f"{figure.name:<68} {figure.value:>9.4g} {figure.unit:<3} {figure.readings}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

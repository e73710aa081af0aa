"""How long the web page's answers take while 50 clients use it at once, on loopback."""

import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.request import urlopen

from harness import BINARY, Figure

CLIENTS = 50
REQUESTS_EACH = 10


def random_list(count: int) -> bytes:
    """Simulated sequences of 28 nt."""
    draw = random.Random(count)
    return "".join("".join(draw.choices("ACGT", k=28)) + "\n" for _ in range(count)).encode()


def milliseconds(address: str, body: bytes | None) -> float:
    start = time.perf_counter()
    with urlopen(address, body, timeout=60) as response:
        response.read()
    return 1000 * (time.perf_counter() - start)


def figure(name: str, times: list[float]) -> Figure:
    readings = f"median of {len(times)}; slowest {max(times):.0f} ms"
    return Figure(name, statistics.median(times), "ms", readings)


def under_load(address: str, sequences: int) -> list[Figure]:
    """The clients' waits, and those of one more who opens the form meanwhile."""
    body = random_list(sequences)
    form: list[float] = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        requests = CLIENTS * REQUESTS_EACH
        answers = [clients.submit(milliseconds, f"{address}verdicts.html", body) for _ in range(requests)]
        while not form or not answers[-1].done():
            form.append(milliseconds(address, None))
            time.sleep(0.02)
    waits = [answer.result() for answer in answers]
    return [
        figure(f"{CLIENTS} clients, {sequences:,} sequences each", waits),
        figure("  the form meanwhile", form),
    ]


@contextmanager
def serving(*options: object) -> Iterator[str]:
    """The address of a server that lives as long as the block."""
    command = [str(BINARY), "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server.stderr.readline().split()[2]
        finally:
            server.terminate()


def run() -> list[Figure]:
    with serving() as address:
        alone = [milliseconds(f"{address}verdicts.html", random_list(100)) for _ in range(20)]
        return [
            figure("1 client, 100 sequences", alone),
            *under_load(address, 100),
            *under_load(address, 5000),
        ]

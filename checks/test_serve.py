"""The page of `pirnakit serve` in Chromium, against `pirnakit predict`."""

import gzip
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest
from browser import MARKUP, NARROW, WIDE, cells, chromium, visit
from conftest import ROOT


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def address():
    command = [ROOT / "target/release/pirnakit", "serve", "--port", "0", "--max-megabytes", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield server.stderr.readline().split()[2]
        server.terminate()


def rows_of(tsv):
    """The rows of predict's table, as the page sets them."""
    rows = [line.split("\t") for line in tsv.splitlines()[1:]]
    return [[row[0], "piRNA" if row[2] == "1" else "no", row[5], *row[3:5], row[1]] for row in rows]


def predict(page):
    page.click("#predict")
    page.wait_for_selector("#verdicts table")
    return cells(page, "#verdicts")


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_pasted_sequences_get_the_numbers_of_predict(pirnakit, browser, address, width):
    with visit(browser, address, width) as page:
        page.click("#example")
        text = page.input_value("#sequences") + f">{MARKUP.replace(' ', '/')}\nUGACUUGCAUGGCUAAGCUUAGCAUUA\n"
        page.fill("#sequences", text)
        page.select_option("#prior", "0.1")
        expected = pirnakit("predict", "-", "--prior", 0.1, input=text)
        assert predict(page) == rows_of(expected.stdout)
        assert expected.stderr.splitlines()[-1] in page.inner_text(".worth")
        assert page.locator("#verdicts script, #verdicts img").count() == 0


def test_a_compressed_table_with_loci_downloads_as_predict_writes_it(pirnakit, shared, browser, address):
    path = shared / "labelled/fly_dm6.tsv.gz"
    expected = pirnakit("predict", path, "-m", "pirpred-dm6").stdout
    with visit(browser, address) as page:
        page.set_input_files("#file", path)
        page.select_option("#model", "pirpred-dm6")
        assert predict(page) == rows_of(expected)[:1000]
        with page.expect_download() as download:
            page.click("#download")
        assert download.value.path().read_text() == expected


def test_bad_and_large_inputs_are_explained_on_the_page(browser, address):
    uploads = {
        f"{MARKUP}, line 2": (MARKUP, b">a\nACGU?ACGU\n"),
        "limit of 2 MB.": ("large.txt", b"A" * 2_000_001),
        "limit of 2 MB once unpacked": ("large.gz", gzip.compress(b"A" * 2_000_001)),
        "There are no sequences": ("empty.txt", b""),
    }
    with visit(browser, address) as page:
        for message, (name, content) in uploads.items():
            page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
            page.click("#predict")
            assert message in page.inner_text("#message:visible")


def test_fifty_clients_at_once_each_get_their_own_answer(pirnakit, shared, address):
    records = (
        gzip.decompress((shared / "labelled/li2016_fly.positive.fa.gz").read_bytes()).decode().split(">")
    )
    texts = [">" + ">".join(records[1 + 100 * client :][:100]) for client in range(50)]
    with ThreadPoolExecutor(50) as clients:
        answers = list(
            clients.map(lambda text: urlopen(f"{address}verdicts.tsv", text.encode(), 30).read(), texts)
        )
    rows = [row for answer in answers for row in rows_of(answer.decode())]
    assert len(rows) == 5000 and rows == rows_of(pirnakit("predict", "-", input="".join(texts)).stdout)

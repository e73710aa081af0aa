"""report.html in Chromium, against the tables of the same run."""

import json
import random
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from browser import MARKUP, NARROW, WIDE, cells, chromium, visit


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def ovary(pirnakit, shared, tmp_path_factory):
    folder, fly = tmp_path_factory.mktemp("ovary"), shared / "fly_dm3"
    references = ["--genome", fly / "genome.fa.gz", "--transposons", fly / "transposons.fa.gz"]
    pirnakit("run", shared / "reads/fly_ovary.fq.gz", *references, "-o", folder)
    return folder


def simulate_cohort(folder, clusters, samples):
    """Simulated aligned reads and their sample sheet. Some names are markup."""
    draw, beds = random.Random(1), [[] for _ in range(samples)]
    chromosomes = [MARKUP.replace(" ", "/")] + [f"chr{number}" for number in range(1, 40)]
    for cluster in range(clusters):
        chromosome = chromosomes[cluster % len(chromosomes)]
        origin = cluster // len(chromosomes) * 400_000 + draw.randrange(300_000)
        strands = draw.choice(["+", "-", "+-"])
        for _ in range(int(50 * draw.paretovariate(3))):
            bases = "T" + "".join(draw.choices("ACGT", k=draw.randint(25, 28)))
            start, strand = origin + draw.randrange(2000), draw.choice(strands)
            draw.choice(beds).append(f"{chromosome}\t{start}\t{start + len(bases)}\t{bases}\t0\t{strand}\n")
    sheet = "sample,file,group\n"
    for index, lines in enumerate(beds):
        (folder / f"{index}.bed").write_text("".join(lines))
        sheet += f"{f'simulated_{index}' if index else MARKUP},{index}.bed,{'ab'[index % 2]}\n"
    (folder / "sheet.csv").write_text(sheet)
    return folder / "sheet.csv"


def report(folder):
    return (folder / "report.html").as_uri()


def number(cell):
    return float(cell.replace(",", ""))


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_the_report_opens_with_the_conclusion_and_has_every_plot(browser, ovary, width):
    summary = json.loads((ovary / "summary.json").read_text())
    with visit(browser, report(ovary), width) as page:
        assert page.inner_text("h1") == summary["conclusion"]
        titles = " | ".join(page.locator("figure svg").evaluate_all("all => all.map(svg => svg.ariaLabel)"))
        z = summary["pooled"]["ping_pong"]["z"]
        for title in ["reads went", "RNA class", "First base", "logo", f"Ping-pong: z = {z:.1f}", "Phasing"]:
            assert title in titles
        assert "along the genome" in titles and "Sense against antisense" in titles
        assert f"pirnakit {summary['version']}" in page.inner_text("#methods")


def test_saved_plots_are_whole_svg_files_and_bars_have_the_heights_of_the_data(browser, ovary):
    with visit(browser, report(ovary)) as page, page.expect_download() as download:
        page.click("[data-name=ping-pong] button")
    assert download.value.suggested_filename == "ping-pong.svg"
    for svg in re.findall(r"<svg xmlns.*?</svg>", (ovary / "report.html").read_text()):
        ElementTree.fromstring(svg)
        if 'aria-label="Ping-pong' in svg:
            rectangles = ElementTree.fromstring(svg).findall("{*}rect")
    bars = sorted((float(bar.get("x")), float(bar.get("height"))) for bar in rectangles[1:21])
    pairs = json.loads((ovary / "summary.json").read_text())["pooled"]["ping_pong"]["damped"]
    assert [height / bars[9][1] for _, height in bars] == pytest.approx(
        [n / pairs[9] for n in pairs], abs=0.002
    )


def test_the_transposon_table_sorts_by_number_and_agrees_with_the_tsv(browser, ovary):
    families = json.loads((ovary / "summary.json").read_text())["transposons"]
    expected = sorted((family["pirna"]["antisense"] for family in families), reverse=True)[:10]
    with visit(browser, report(ovary)) as page:
        page.locator("#transposons").get_by_text("Antisense", exact=True).click()
        assert [number(row[2]) for row in cells(page, "#transposons")] == pytest.approx(expected, abs=0.5)


def test_five_thousand_clusters_and_fifty_samples_with_markup_for_names(pirnakit, browser, tmp_path):
    pirnakit("run", "--samples", simulate_cohort(tmp_path, 5000, 50), "--no-tracks", "-o", tmp_path / "out")
    clusters = pd.read_csv(tmp_path / "out/clusters.tsv", sep="\t")
    assert len(clusters) >= 5000
    with visit(browser, report(tmp_path / "out")) as page:
        assert page.locator("script").count() == 1 and page.locator("img").count() == 0
        assert cells(page, "#samples")[0][0] == MARKUP
        page.locator("#clusters").get_by_role("button", name="Unique").click()
        page.locator("#clusters").get_by_role("button", name="Next").click()
        second_page = clusters.unique_reads.nlargest(20)[10:].tolist()
        assert [number(row[5]) for row in cells(page, "#clusters")] == second_page
        page.fill("#clusters input", "<script>")
        assert f"of {clusters.chrom.str.contains('<script>').sum()}" in page.inner_text("#clusters .pager")


@pytest.mark.parametrize(
    ("reads", "says"),
    [
        ("fly_ovary.fq.gz", "phasing cannot be measured"),
        ("human_mirna_library.fq.gz", "No sign"),
        ("", "no reads"),
    ],
)
def test_the_report_says_what_it_cannot_show(pirnakit, shared, browser, tmp_path, reads, says):
    pirnakit("run", shared / "reads" / reads if reads else "-", "-o", tmp_path, input="")
    with visit(browser, report(tmp_path), NARROW) as page:
        assert says in page.inner_text("body") and "need a genome" in page.inner_text("#clusters")
        assert not re.search(r"\b(NaN|inf)\b", page.inner_html("main"))

"""The manual against the product: its commands run, its transcripts are true, and it leaves nothing out."""

import doctest
import gzip
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from manual import PAGES, ROOT, Snippet, agrees, inline_code, snippets
from manual_exceptions import NEVER_RUN, RUN_ELSEWHERE, SLOW, STAND_INS
from manual_files import PRELUDES, stage, stage_common, stage_labelled

IS_FULL = os.environ.get("PIRNAKIT_FULL") == "1"
COMMANDS = list(dict.fromkeys(s.code for page in PAGES for s in snippets(page) if s.language == "sh"))
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def is_quick(snippet):
    if snippet.language != "sh":
        return snippet.language != "r" or IS_FULL
    return snippet.code in STAND_INS or not snippet.code.startswith((*RUN_ELSEWHERE, *SLOW, *NEVER_RUN))


def call(*command, cwd, env, **options):
    """What a terminal would show."""
    done = subprocess.run(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}"
    return done.stdout


def bash(command, **options):
    return call("bash", "-o", "pipefail", "-c", command, **options)


class Reader(ExitStack):
    """Follows one page in the current folder. Its servers run until the page ends."""

    def __init__(self):
        super().__init__()
        programs = [ROOT / "target/release", Path(sys.executable).parent, os.environ["PATH"]]
        self.place = {
            "cwd": Path.cwd(),
            "env": {"PATH": os.pathsep.join(map(str, programs)), "HOME": os.getcwd(), "LC_ALL": "C.UTF-8"},
        }
        self.variables = {}

    def follow(self, snippet):
        match snippet.language:
            case "sh" if snippet.code.startswith("pirnakit serve") and "--help" not in snippet.code:
                self.serve(snippet.code)
            case "sh":
                printed = bash(STAND_INS.get(snippet.code, snippet.code), **self.place)
                if snippet.shown is not None and not agrees(snippet.shown, printed):
                    pytest.fail(f"the page is stale; it now goes:\n$ {snippet.code}\n{printed}")
            case "python":
                exec(snippet.code, self.variables)
            case "pycon":
                session = doctest.DocTestParser().get_doctest(snippet.code, self.variables, "page", None, 0)
                failed, attempted = doctest.DocTestRunner(verbose=False).run(session)
                assert attempted and not failed
            case "r":
                call("Rscript", "-", input=snippet.code, **self.place)
            case "csv":
                Path("sheet.csv").write_text(snippet.code)
            case _:
                pytest.fail(f"nothing runs a block of '{snippet.language}':\n{snippet.code}")

    def serve(self, command):
        server = subprocess.Popen(
            ["bash", "-c", f"exec {command}"], stderr=subprocess.PIPE, text=True, **self.place
        )
        self.enter_context(server)
        self.callback(server.terminate)
        assert server.stderr.readline().startswith("Serving on http://127.0.0.1:"), command


@pytest.fixture(scope="module")
def files(shared, tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp(name) for name in ("common", "hg38", "dm6")}
    stage_common(folders["common"], shared)
    for assembly in ("hg38", "dm6"):
        stage_labelled(folders[assembly], assembly)
    return folders


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(map(is_quick, snippets(page)))], ids=lambda page: page.name
)
def test_a_reader_can_follow_the_page(page, files, tmp_path, monkeypatch):
    steps = list(filter(is_quick, snippets(page)))
    stage(tmp_path, files["common"], files["hg38" if any("hg38" in step.code for step in steps) else "dm6"])
    monkeypatch.chdir(tmp_path)
    with Reader() as reader:
        for step in [Snippet("sh", PRELUDES.get(page.name, "true")), *steps]:
            reader.follow(step)


@pytest.fixture(scope="module")
def clone(shared, tmp_path_factory):
    """The last commit, with the public data beside it, and an environment that installs nothing outside."""
    top = tmp_path_factory.mktemp("slow")
    folder, venv = top / "pirnakit", top / "venv"
    call("git", "clone", "--quiet", ROOT, folder, cwd=top, env=None)
    call(sys.executable, "-m", "venv", venv, cwd=top, env=None)
    (top / "shared").mkdir()
    (top / "shared/data").symlink_to(shared.resolve())
    stage_labelled(folder, "dm6")
    own = {"PIRNAKIT_DATA": str(shared.resolve()), "CARGO_INSTALL_ROOT": str(top / "cargo")}
    own |= {"PATH": f"{venv}/bin{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}
    return {"cwd": folder, "env": os.environ | own}


@pytest.mark.skipif(not IS_FULL, reason="compiles afresh or takes minutes; set PIRNAKIT_FULL=1")
@pytest.mark.parametrize("command", [command for command in COMMANDS if command.startswith(SLOW)])
def test_a_slow_command_runs_in_a_clone(command, clone):
    without_options = re.sub(r" \[[A-Z].*\]$", "", command)
    bash(without_options.replace("URL", clone["cwd"].as_uri()).replace("DIR", "../shared/data"), **clone)


def test_every_exception_is_still_needed_and_true():
    for start in (*STAND_INS, *RUN_ELSEWHERE, *SLOW, *NEVER_RUN):
        assert any(command.startswith(start) for command in COMMANDS), start
    for file, words in RUN_ELSEWHERE.values():
        assert words in (ROOT / file).read_text()


def test_the_checks_benchmarks_and_examples_that_commands_name_exist():
    files = {
        r"(checks/\S+)": "{}",
        r"benchmarks/run (\w+)": "benchmarks/bench_{}.py",
        r"--example (\w+)": "crates/*/examples/{}/main.rs",
        r"--path (crates/\S+)": "{}/Cargo.toml",
    }
    for pattern, file in files.items():
        names = re.findall(pattern, "\n".join(COMMANDS))
        assert names
        assert [name for name in names if not any(ROOT.glob(file.format(name)))] == []


@pytest.mark.parametrize(
    ("shown", "is_true"),
    [
        ("a 1\nb 2\nc 3", True),
        ("a  1\n…\nc …", True),
        ("a 1\nb 2", False),
        ("a 1\n…\nc 4", False),
        ("", False),
    ],
)
def test_a_stale_or_cut_transcript_is_noticed(shown, is_true):
    assert agrees(shown, "a\t1\nb\t2\nc\t3\n") == is_true


def test_the_manual_names_every_option_and_no_other(pirnakit):
    commands = re.findall(r"^  (\w+)  ", pirnakit("--help").stdout, re.MULTILINE)
    helps = [pirnakit("--help"), *(pirnakit("help", command) for command in commands)]
    options = {name for done in helps for name in OPTION.findall(re.sub(r"\[alias.*", "", done.stdout))}
    assert options - {name for page in PAGES for name in OPTION.findall(page.read_text())} == set()
    # The options on that page are Snakemake's.
    spans = [span for page in PAGES if page.name != "cohorts.md" for span in inline_code(page)]
    ours = [span for span in spans if span.startswith(("--", *commands))]
    assert {name for span in ours for name in OPTION.findall(span)} - options == set()


def test_the_manual_names_every_column_of_a_run(pirnakit, shared, tmp_path):
    transposons = shared / "fly_dm3/transposons.fa.gz"
    pirnakit("run", shared / "fly_dm3/sperm.bam", "--transposons", transposons, "-o", tmp_path)
    tables = [gzip.decompress((tmp_path / "sequences.tsv.gz").read_bytes()).decode()]
    tables += [path.read_text() for path in tmp_path.glob("*.tsv")]
    named = {span for name in ("results.md", "clusters.md") for span in inline_code(ROOT / "docs" / name)}
    assert {column for table in tables for column in table.partition("\n")[0].split("\t")} - named == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]

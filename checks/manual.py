"""The manual's pages, and the commands and code in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CODE = re.compile(
    r"^ *(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<block>.*?)^ *(?P=fence)$|`(?P<inline>[^`]+)`",
    re.DOTALL | re.MULTILINE,
)
# Code within a sentence or a table is a command if it begins so.
COMMAND = re.compile(
    r"([A-Z_]+=\S+ )?((pirnakit|cargo|pip|pytest|python3?|snakemake|multiqc|source|curl|ssh|git|Rscript) "
    r"|(\.ci|benchmarks|fuzz)/run\b)"
)


@dataclass(frozen=True)
class Snippet:
    """One shell command, with the output that the page shows for it, or one block in another language."""

    language: str
    code: str
    shown: str | None = None


def snippets(page: Path) -> list[Snippet]:
    """Those of `page`, in order, each once."""
    return list(dict.fromkeys(found for match in CODE.finditer(page.read_text()) for found in split(match)))


def split(match: re.Match[str]) -> Iterator[Snippet]:
    language, block, inline = match.group("language", "block", "inline")
    if inline is not None:
        if re.fullmatch(r"pirnakit \w+", inline):
            # The name of a command, and not a call.
            yield Snippet("sh", f"{inline} --help")
        elif COMMAND.match(inline):
            yield Snippet("sh", " ".join(inline.split()))
    elif language == "sh":
        for line in filter(None, block.replace("\\\n", "").splitlines()):
            yield Snippet("sh", re.sub(r"\s+# .*", "", line))
    elif language == "console":
        before, *exchanges = re.split(r"^\$ ", block, flags=re.MULTILINE)
        if before:
            raise ValueError(f"output without a command: {before}")
        for exchange in exchanges:
            command, _, shown = exchange.partition("\n")
            yield Snippet("sh", command, shown)
    else:
        yield Snippet(language, block)


def inline_code(page: Path) -> list[str]:
    return [match["inline"] for match in CODE.finditer(page.read_text()) if match["inline"]]


def agrees(shown: str, printed: str) -> bool:
    """Whether they are the same apart from the width of blanks, where `…` stands for any text."""
    shown, printed = (
        "\n".join(" ".join(line.split()) for line in text.splitlines()) for text in (shown, printed)
    )
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL) is not None

"""Chromium, watched for faults and for requests that leave the page's own place."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, Route, sync_playwright

WIDE, NARROW = 1200, 375
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, without a window."""
    path = shutil.which("chromium")
    assert path, "these checks need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@contextmanager
def visit(browser: Browser, address: str, width: int = WIDE) -> Iterator[Page]:
    """Opens `address`. On leaving, fails if the page logged, raised, alerted or looked elsewhere."""
    page = browser.new_page(viewport={"width": width, "height": 900})
    faults: list[str] = []

    def block(route: Route) -> None:
        faults.append(f"request for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(address), block)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: (faults.append("dialog"), dialog.dismiss())[1])
    page.goto(address)
    yield page
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    page.close()
    assert overflow <= 0, "the page is wider than the window"
    # Chromium logs each refusal of bad input, which is no fault of the page.
    assert [fault for fault in faults if "responded with a status of 4" not in fault] == []


def cells(page: Page, table: str) -> list[list[str]]:
    """The text of the rows that the reader sees in `table`."""
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    rows: list[list[str]] = page.locator(f"{table} tbody tr:visible").evaluate_all(script)
    return rows

"use strict";

const ROWS_PER_PAGE = 10;
/** A table up to this long is shown whole. */
const MOST_UNPAGED_ROWS = 15;
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function linkButton(textContent, onclick) {
  return element("button", { type: "button", className: "link", textContent, onclick });
}

function offerToSave(figure) {
  const save = () => {
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    element("a", { href, download: `${figure.dataset.name}.svg` }).click();
  };
  figure.querySelector("figcaption").append(" ", linkButton("Save SVG", save));
}

/** `rows` by the column of `heading`. Cells without a number come last either way. */
function sorted(rows, heading, sign) {
  const isNumeric = heading.classList.contains("number");
  const keyed = rows.map((row) => {
    const text = row.cells[heading.cellIndex].textContent.replaceAll(",", "");
    return { row, key: isNumeric ? parseFloat(text.replace("<", "")) : text };
  });
  const compare = isNumeric
    ? (a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0
    : (a, b) => sign * collator.compare(a.key, b.key);
  return keyed.sort(compare).map(({ row }) => row);
}

/** Lets the reader sort a table and, if it is long, search it and turn its pages. */
function enliven(listing) {
  const body = listing.querySelector("tbody");
  const headings = [...listing.querySelectorAll("th:not(.picture)")];
  let rows = [...body.rows];
  let pageSize = rows.length > MOST_UNPAGED_ROWS ? ROWS_PER_PAGE : rows.length;
  let first = 0;

  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput: () => show(0) });
  const position = element("span");
  const previous = linkButton("‹ Previous", () => show(first - pageSize));
  const next = linkButton("Next ›", () => show(first + pageSize));
  const all = linkButton("Show all", () => {
    pageSize = pageSize === ROWS_PER_PAGE ? rows.length : ROWS_PER_PAGE;
    all.textContent = pageSize === ROWS_PER_PAGE ? "Show all" : "Show fewer";
    show(0);
  });

  function show(from) {
    const sought = search.value.trim().toLowerCase();
    const has = (cell) => cell.textContent.toLowerCase().includes(sought);
    const found = sought ? rows.filter((row) => [...row.cells].some(has)) : rows;
    const last = Math.min(from + pageSize, found.length);
    first = from;
    body.replaceChildren(...found.slice(first, last));
    body.className = "all";
    position.textContent = last ? `${first + 1}–${last} of ${found.length.toLocaleString("en")}` : "No match";
    previous.disabled = first === 0;
    next.disabled = last === found.length;
  }

  for (const heading of headings) {
    const sort = () => {
      const was = heading.ariaSort ?? (heading.classList.contains("number") ? "ascending" : "descending");
      headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = was === "ascending" ? "descending" : "ascending";
      rows = sorted(rows, heading, was === "ascending" ? -1 : 1);
      show(0);
    };
    heading.replaceChildren(element("button", { type: "button", textContent: heading.textContent, onclick: sort }));
  }
  if (rows.length > pageSize) {
    const pager = element("div", { className: "pager" });
    pager.append(search, position, previous, next, all);
    listing.prepend(pager);
  }
  show(0);
}

document.querySelectorAll("figure").forEach(offerToSave);
document.querySelectorAll(".listing").forEach(enliven);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((it) => (it.open = true)));

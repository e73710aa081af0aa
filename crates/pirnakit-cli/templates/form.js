"use strict";

const EXAMPLE = `>fly_42AB_read
UAACGUGUGUUGGCUUGGAAAUAGU
>tRNA_half
GCAUUGGUGGUUCAGUGGUAGAAUUCUCGC
>let-7
UGAGGUAGUAGGUUGUAUAGUU
`;

const form = document.querySelector("form");
const [sequences, file, model, prior, purpose, predict, example, message, verdicts] = [
  "sequences", "file", "model", "prior", "purpose", "predict", "example", "message", "verdicts",
].map((id) => document.getElementById(id));

/** What the form holds now. */
function question() {
  const upload = file.files[0];
  const query = new URLSearchParams({ model: model.value, name: upload?.name ?? "the pasted text" });
  if (prior.value) query.set("prior", prior.value);
  // One byte past the limit is enough to be told of it.
  const body = (upload ?? new Blob([sequences.value])).slice(0, Number(form.dataset.mostBytes) + 1);
  return { query, body };
}

/** Posts a question and hands the answer to `use`, or shows why there is none. */
async function ask(path, { query, body }, button, use) {
  message.hidden = button.disabled = true;
  let fault = "";
  try {
    const response = await fetch(`${path}?${query}`, { method: "POST", body });
    if (response.ok) await use(response);
    else fault = await response.text();
  } catch {
    fault = "There is no answer. Is pirnakit serve still running? If the file has changed, choose it again.";
  }
  Object.assign(message, { textContent: fault, hidden: !fault });
  button.disabled = false;
}

async function save(response) {
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "verdicts.tsv" }).click();
}

form.onsubmit = (event) => {
  event.preventDefault();
  const asked = question();
  verdicts.replaceChildren();
  ask("verdicts.html", asked, predict, async (response) => {
    verdicts.innerHTML = await response.text();
    const download = document.getElementById("download");
    download.onclick = () => ask("verdicts.tsv", asked, download, save);
    verdicts.scrollIntoView({ block: "nearest" });
  });
};

// The text and the file are alternatives: the one that was touched last counts.
sequences.oninput = () => (file.value = "");
file.onchange = () => (sequences.value = "");
example.onclick = () => {
  sequences.value = EXAMPLE;
  file.value = "";
};
model.onchange = () => (purpose.textContent = model.selectedOptions[0].dataset.purpose);
addEventListener("pageshow", model.onchange);

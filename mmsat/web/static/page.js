// Keeps the editor, the address and the answer in step. The address after # holds the whole state.
"use strict";

const [editor, gutter, examples, problem, answer, copy] =
  ["trace", "gutter", "examples", "problem", "answer", "copy"].map((id) => document.getElementById(id));
const TYPING_PAUSE_MS = 250;

let model = "sc";
let failure = {};
let typing;
let checking = false;
let changed = false;

function numberLines(marked = []) {
  const lines = new Set(marked);
  const rows = document.createDocumentFragment();
  // Two rows more than lines, so that the gutter can scroll as far as the editor.
  for (let line = 1, last = editor.value.split("\n").length; line <= last + 2; line++) {
    const row = rows.appendChild(document.createElement("div"));
    row.textContent = line <= last ? line : " ";
    row.classList.toggle("marked", lines.has(line));
  }
  gutter.replaceChildren(rows);
  gutter.scrollTop = editor.scrollTop;
}

async function ask() {
  try {
    const response = await fetch("view", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ trace: editor.value, model }),
    });
    return await response.json().catch(() => ({ error: response.statusText }));
  } catch {
    return { error: "the server did not answer; is mmsat serve still running?" };
  }
}

function show(reply) {
  failure = reply;
  problem.hidden = !reply.error;
  answer.classList.toggle("stale", Boolean(reply.error));
  numberLines(reply.core ?? [reply.line]);
  if (reply.error) {
    const column = reply.column ? `, column ${reply.column}` : "";
    problem.textContent = (reply.line ? `Line ${reply.line}${column}: ` : "") + reply.error;
    return;
  }
  const hadFocus = answer.contains(document.activeElement);
  answer.innerHTML = reply.html;
  const chosen = answer.querySelector(`a[data-model="${CSS.escape(model)}"]`);
  chosen?.setAttribute("aria-current", "true");
  if (hadFocus) chosen?.focus({ preventScroll: true });
}

// One check at a time: what is typed meanwhile is checked next.
async function check() {
  history.replaceState(null, "", `#${new URLSearchParams({ model, trace: editor.value })}`);
  examples.value = [...examples.options].some((each) => each.value === editor.value) ? editor.value : "";
  copy.textContent = "Copy link";
  answer.classList.add("stale");
  changed = true;
  if (checking) return;
  checking = true;
  let reply;
  while (changed) {
    changed = false;
    reply = await ask();
  }
  checking = false;
  show(reply);
}

function loadAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  model = state.get("model")?.toLowerCase() || "sc";
  editor.value = state.get("trace") ?? examples.options[1].value;
  check();
}

editor.addEventListener("input", () => {
  numberLines();
  clearTimeout(typing);
  typing = setTimeout(check, TYPING_PAUSE_MS);
});
editor.addEventListener("scroll", () => (gutter.scrollTop = editor.scrollTop));
examples.addEventListener("change", () => {
  editor.value = examples.value;
  check();
});
answer.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-model]");
  if (!link) return;
  event.preventDefault();
  model = link.dataset.model;
  check();
});
problem.addEventListener("click", () => {
  if (!failure.line) return;
  const lines = editor.value.split("\n").slice(0, failure.line);
  const end = lines.join("\n").length;
  editor.focus();
  editor.setSelectionRange(end - lines.at(-1).length, end);
  editor.scrollTop = gutter.children[failure.line - 1].offsetTop - editor.clientHeight / 2;
});
copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    copy.textContent = "Copied";
  } catch {
    copy.textContent = "Copy it from the address bar";
  }
});
addEventListener("hashchange", loadAddress);
loadAddress();

// Keeps the editors, the address and the answers in step. The address after # holds the whole state.
import { Editor } from "./editor.js";
import { linkLines } from "./lines.js";
import { Channel } from "./requests.js";

const byId = (id) => document.getElementById(id);
const [examples, problem, detail, verdicts, own, copy] =
  ["examples", "problem", "detail", "verdicts", "own", "copy"].map(byId);
const TYPING_PAUSE_MS = 250;
const OWN_MODEL = byId("use-own").dataset.model;

const trace = new Editor(byId("trace"), "Trace", checkSoon);
const definition = new Editor(byId("own-definition"), "Your model", checkSoon);
const detailChannel = new Channel("view", detail);
const verdictsChannel = new Channel("hierarchy", verdicts);

let model = "";
let known = {}; // a trace's `text`, its `verdicts` so far, and whether they are asked for, or shown
let failure = {};
let typing;

function addressOf(model) {
  const state = { model, trace: trace.text, ...(own.hidden ? {} : { definition: definition.text }) };
  return `#${new URLSearchParams(state)}`;
}

function saveAddress() {
  try {
    history.replaceState(null, "", addressOf(model));
  } catch {
    history.replaceState(null, "", "#"); // too long for this browser; an older trace would mislead
  }
}

function loadAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  model = state.get("model")?.toLowerCase() ?? "";
  trace.text = state.get("trace") ?? examples.options[1].value;
  own.hidden = !state.has("definition");
  definition.text = state.get("definition") ?? "";
  check(true);
}

function checkSoon(wasPasted) {
  detailChannel.forget();
  clearTimeout(typing);
  typing = setTimeout(check, TYPING_PAUSE_MS, wasPasted);
}

// The chosen model goes first. `goesToFault` is false while the user types, lest the editor jump.
function check(goesToFault) {
  const text = trace.text;
  clearTimeout(typing);
  saveAddress();
  examples.value = [...examples.options].some((each) => each.value === text) ? text : "";
  copy.textContent = "Copy link";
  if (text !== known.text) {
    known = { text, verdicts: {} };
    verdictsChannel.forget();
    verdicts.classList.add("stale");
  }
  showChoice();
  const isOwn = model === OWN_MODEL && !own.hidden;
  const question = { trace: text, ...(isOwn ? { definition: definition.text } : { model }) };
  detailChannel.ask(question, `Checking ${model}…`, (reply) => {
    showDetail(reply, goesToFault);
    if (!reply.error || reply.field) updateVerdicts(isOwn ? {} : reply);
  });
}

function showDetail(reply, goesToFault) {
  showProblem(reply);
  detail.classList.toggle("stale", Boolean(reply.error));
  const [atFault, other] = reply.field ? [definition, trace] : [trace, definition];
  const lines = reply.blame ?? (reply.line ? [reply.line] : []);
  atFault.mark(lines);
  other.mark([]);
  if (goesToFault && lines.length) atFault.reveal(lines[0]);
  if (reply.error) return;
  detail.innerHTML = reply.html;
  if (!detail.querySelector(".litmus")) linkLines(detail); // a test's lines are not its events
  if (model !== reply.model) {
    model = reply.model;
    saveAddress();
    showChoice();
  }
}

function showProblem(reply) {
  failure = reply;
  problem.hidden = !reply.error;
  const place = `Line ${reply.line}${reply.column ? `, column ${reply.column}` : ""}`;
  problem.textContent = reply.line ? `${place}${reply.field ? " of your model" : ""}: ${reply.error}` : reply.error;
}

// A model that was given all the time may have a verdict that the hierarchy lacks.
function updateVerdicts({ model, verdict }) {
  const isNews = verdict && verdict !== "unknown" && known.verdicts[model] !== verdict;
  if (isNews) known.verdicts[model] = verdict;
  if (known.isAsked || (known.isShown && !isNews)) return;
  const asked = Object.assign(known, { isAsked: true });
  verdictsChannel.ask({ trace: asked.text, known: asked.verdicts }, "Checking every model…", (reply) => {
    asked.isAsked = false;
    if (reply.error) return showProblem(reply);
    const later = Object.entries(asked.verdicts).find(([name, each]) => reply.verdicts[name] !== each);
    asked.verdicts = { ...reply.verdicts, ...asked.verdicts };
    asked.isShown = !later;
    showVerdicts(reply.html);
    updateVerdicts({});
  });
}

function showVerdicts(html) {
  const focused = verdicts.contains(document.activeElement) && document.activeElement.dataset.model;
  verdicts.innerHTML = html;
  verdicts.classList.remove("stale");
  showChoice();
  for (const link of verdicts.querySelectorAll(`[data-model="${focused}"]`)) link.focus({ preventScroll: true });
}

function showChoice() {
  for (const link of document.querySelectorAll("[data-model]")) {
    link.ariaCurrent = link.dataset.model === model ? "true" : null;
  }
}

function choose(name) {
  model = name;
  check(true);
}

// The text that it replaces stays behind Back, and behind undo.
examples.addEventListener("change", () => {
  saveAddress();
  history.pushState(null, "", "#");
  trace.text = examples.value;
  check(true);
});
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (isUndo && !event.defaultPrevented && !event.target.closest(".editor")) trace.undo();
});
// An address holds the whole trace, so a link gets its own only when it is about to be used.
for (const kind of ["pointerdown", "focusin"]) {
  addEventListener(kind, ({ target }) => {
    const link = target.closest?.("a[data-model], a[data-line]");
    link?.setAttribute("href", addressOf(link.dataset.model ?? model));
  });
}
addEventListener("click", (event) => {
  const target = event.target.closest("[data-model], [data-line]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.dataset.line) return trace.select(Number(target.dataset.line));
  choose(target.dataset.model);
  if (detail.getBoundingClientRect().top > innerHeight / 2) detail.scrollIntoView({ behavior: "smooth" });
});
detail.addEventListener("click", ({ target }) => {
  if (target.id !== "adopt") return;
  own.hidden = false;
  definition.text = byId("definition").textContent;
  definition.select(1);
  choose(OWN_MODEL);
});
problem.addEventListener("click", () => {
  if (failure.line) (failure.field ? definition : trace).select(failure.line);
  else check(true);
});
copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(new URL(addressOf(model), location));
    copy.textContent = "Copied";
  } catch {
    copy.textContent = "Copy it from the address bar";
  }
});
addEventListener("hashchange", loadAddress);
loadAddress();

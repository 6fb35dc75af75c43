// Ties the editor, the sentence and the results together.

import { call, latestOnly } from "./api.js";
import { byId, counted, element, hideAlert, link, paragraph, setOptions, showAlert } from "./dom.js";
import { Editor } from "./editor.js";
import { column, drawing, earleyColumn, verdict, words } from "./results.js";
import { Stepper } from "./stepper.js";
import { setUpTraining } from "./training.js";

const TYPING_PAUSE = 250;
const CONFLICT = 409;

addEventListener("unhandledrejection", ({ reason }) => showAlert(reason.message));
addEventListener("error", ({ error }) => error && showAlert(error.message));

const { keywords } = await (await fetch("keywords.json")).json();
const editor = new Editor("editor", keywords, onEdit);
const stepper = new Stepper(showRule);
let checked = { diagnostics: [], files: [], rules: {}, examples: [], compiles: false };
let earleyDiagnostics = [];
let isSentenceOwn = false;

const draft = (grammar = byId("grammar").value) => ({ grammar, edits: editor.edits() });
const sentence = () => byId("sentence").value.trim();
const isComparing = () => !byId("all").hidden;
const unavailable = (error) => ({ unavailable: error.message });

// ---- Asking the server ----

const check = latestOnly(async (isLatest) => {
  const answer = await call("check", { draft: draft() });
  if (!isLatest()) return;
  checked = answer;
  showGrammar();
  parse();
});

const parse = latestOnly(async (isLatest) => {
  if (!checked.compiles) return;
  if (!sentence()) return setNotice("Type a sentence, or pick one of the examples.", true);
  const fields = { draft: draft(), sentence: sentence() };
  try {
    const { results, warnings } = await call("parse", { ...fields, fallback: byId("fallback").checked });
    if (!isLatest() || !checked.compiles) return;
    const decider = showResults(results, warnings);
    stepper.wait();
    const trace = isComparing() ? null : await call("steps", { ...fields, decider });
    if (isLatest()) stepper.show(trace, `${decider} ${fields.sentence}`);
  } catch (error) {
    if (isLatest()) setNotice(`Not parsed: ${error.message}`, true);
  }
});

const askTreebank = latestOnly(async (isLatest) => {
  if (!isComparing()) return;
  byId("by-treebank").replaceChildren(paragraph("faint", "Parsing…"));
  const result = await call("treebank", { sentence: sentence() }).catch(unavailable);
  if (isLatest()) byId("by-treebank").replaceChildren(...column(result));
});

const askEarley = latestOnly(async (isLatest) => {
  const grammar = byId("context-free").value;
  if (!isComparing() && editor.current.name !== grammar) return;
  byId("by-earley").replaceChildren(paragraph("faint", "Parsing…"));
  const fields = { draft: draft(grammar), sentence: isComparing() ? sentence() : "" };
  const result = await call("earley", fields).catch(unavailable);
  if (!isLatest()) return;
  byId("by-earley").replaceChildren(...earleyColumn(result));
  earleyDiagnostics = result.diagnostics ?? [];
  showDiagnostics();
});

function parseAll(pause) {
  for (const ask of [parse, askTreebank, askEarley]) ask(pause);
}

// ---- Showing the answers ----

function setNotice(text, isStale) {
  byId("notice").textContent = text;
  byId("results").classList.toggle("stale", isStale);
}

// Returns the decider that is shown.
function showResults(results, warnings) {
  const asked = byId("decider").value;
  const decider = results[asked].unavailable ? "rules" : asked;
  const result = results[decider];
  const isStandIn = decider !== asked && !isComparing();
  const standIn = isStandIn ? [`${results[asked].unavailable} Until then, this is by the rules alone.`] : [];
  setNotice([...standIn, ...warnings].join(" "), false);
  byId("verdict").replaceChildren(...verdict(result));
  byId("words").replaceChildren(...words(result));
  byId("tree").replaceChildren(result.svg ? drawing(result) : "");
  for (const [name, each] of Object.entries(results)) byId(`by-${name}`).replaceChildren(...column(each));
  return decider;
}

function showGrammar() {
  const { diagnostics, compiles, rules, examples, has_net: hasNet } = checked;
  byId("fallback-label").hidden = !checked.has_fallback;
  const found = counted(diagnostics.length, compiles ? "warning" : "error");
  const net = hasNet ? "net proved" : "no net for these rules";
  const parts = compiles ? [counted(Object.keys(rules).length, "rule"), diagnostics.length && found, net] : [found];
  byId("status").textContent = parts.filter(Boolean).join(" · ");
  byId("status").className = compiles ? (hasNet ? "good" : "warning") : "error";
  if (compiles) setOptions(byId("examples"), ["", ...examples], "", (text) => text || "Examples");
  else setNotice("Mend the grammar's errors to parse again.", true);
  if (!isSentenceOwn && examples.length) {
    byId("sentence").value = examples[0];
    isSentenceOwn = true;
    parseAll();
  }
  showDiagnostics();
  showFileState();
}

function showDiagnostics() {
  const diagnostics = [...checked.diagnostics, ...earleyDiagnostics];
  editor.mark(diagnostics);
  const items = diagnostics.map(({ span, severity, message, remedy, example }) => {
    const visit = () => showFile(span.file, span.line, span.column).then(() => editor.ace.focus());
    const advice = [remedy, example && `example: ${example}`].filter(Boolean).join("; ");
    const place = link(`${span.file}:${span.line}`, visit, severity);
    return element("li", {}, place, ` ${message}`, element("div", { className: "faint" }, advice));
  });
  byId("diagnostics").replaceChildren(...items);
}

// ---- Files ----

function showFileState() {
  const file = editor.current;
  const edited = editor.edited().map(({ name }) => name);
  const roots = [byId("grammar").value, byId("context-free").value];
  const names = [...new Set([...checked.files, ...roots, file.name, ...edited])];
  setOptions(byId("file"), names, file.name, (name) => (edited.includes(name) ? `${name} •` : name));
  // A copy of a bundled import would not be the file that its importer reads.
  const isFixed = file.bundled && !roots.includes(file.name);
  editor.ace.setReadOnly(isFixed);
  byId("save").disabled = !editor.isEdited(file);
  byId("save").textContent = file.bundled ? "Save a copy" : "Save";
  byId("saved").textContent = isFixed ? "read-only" : editor.isEdited(file) ? "not saved" : "";
}

async function showFile(name, line, column) {
  try {
    await editor.show(name, line, column);
  } finally {
    if (editor.current) showFileState();
  }
}

async function showRule(name, isAsked) {
  const [file, line] = Object.hasOwn(checked.rules, name) ? checked.rules[name] : [];
  if (file) await showFile(file, line);
  editor.markRule(line);
  if (isAsked) editor.ace.focus();
}

function onEdit(file) {
  editor.markRule(null);
  showFileState();
  (/\.cdpg$/i.test(file.name) ? check : askEarley)(TYPING_PAUSE);
}

async function save() {
  const file = editor.current;
  if (byId("save").disabled) return;
  byId("save").disabled = true;
  try {
    const before = file.name;
    const name = await editor.save(file);
    hideAlert();
    if (name !== before) await listGrammars(name);
    check();
  } catch (error) {
    const takeDisk = () => editor.reload(file, true).then(hideAlert);
    const offer = element("button", { onclick: takeDisk }, "Load the disk's text (Ctrl-Z brings yours back)");
    showAlert(error.message, ...(error.status === CONFLICT ? [offer] : []));
  }
  showFileState();
}

// Returns the file to open first.
async function listGrammars(chosen) {
  const { project, first, rules, context_free: contextFree } = await call("grammars");
  document.title = `${project} – cdpc playground`;
  for (const [id, names] of [["grammar", rules], ["context-free", contextFree]]) {
    setOptions(byId(id), names, names.includes(chosen) ? chosen : byId(id).value);
  }
  return first ?? rules[0];
}

// ---- Controls ----

function setComparing(comparing) {
  byId("all").hidden = !comparing;
  byId("one").hidden = byId("decider-label").hidden = comparing;
  byId("show-all").setAttribute("aria-pressed", comparing);
  byId("show-one").setAttribute("aria-pressed", !comparing);
  document.body.classList.toggle("comparing", comparing);
  parseAll();
}

byId("grammar").onchange = async () => {
  byId("status").textContent = "Compiling…";
  byId("status").className = "faint";
  check();
  await showFile(byId("grammar").value);
};
byId("context-free").onchange = () => {
  showFileState();
  askEarley();
};
byId("sentence").oninput = () => {
  isSentenceOwn = true;
  parseAll(TYPING_PAUSE);
};
byId("examples").onchange = ({ target }) => {
  [byId("sentence").value, target.value] = [target.value, ""];
  parseAll();
};
byId("file").onchange = ({ target }) => showFile(target.value);
byId("decider").onchange = byId("fallback").onchange = () => parse();
byId("show-one").onclick = () => setComparing(false);
byId("show-all").onclick = () => setComparing(true);
byId("save").onclick = save;
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
addEventListener("beforeunload", (event) => editor.edited().length && event.preventDefault());
// Another program may have changed the files while the page was in the background.
addEventListener("focus", async () => {
  await Promise.allSettled([...editor.files.values()].map((file) => editor.reload(file, false)));
  if (editor.current) check();
});

const first = await listGrammars();
setUpTraining(draft, check);
await showFile(first);
if (first === byId("context-free").value) setComparing(true);
check();

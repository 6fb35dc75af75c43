// The chosen grammar: checking it as it changes, and listing what is wrong with it.

import { call } from "./api.js";
import { announce, byId, counted, element, fill, link, on, paragraph } from "./dom.js";
import { markDiagnostics, markRule, showFile, visit } from "./editor.js";
import { edits } from "./files.js";
import { isContextFree, remember } from "./project.js";
import { Task } from "./task.js";

export const EDITING_PAUSE = 150;
const UNCHECKED = { compiles: false, errors: [], files: [], rules: {}, examples: [], lists: {}, sizes: [] };

export let grammar = null;
export let checked = UNCHECKED;
let warnings = [];
let hadFault = false;
let contextFreeDiagnostics = [];

export const draft = (name = grammar) => ({ grammar: name, edits: edits() });

export const check = new Task({
  fetch: () => call("check", { draft: draft() }),
  show: showChecked,
  fail: ({ message }) => showChecked({ failure: message }),
});

new Task({
  region: byId("status"),
  after: check,
  fetch: () => (checked.compiles && !checked.warnings ? call("warnings", { draft: draft() }) : checked),
  show: (answer) => showStatus(answer.warnings ?? [], checked.failure),
  fail: ({ message }) => showStatus([], message),
});

function showChecked(answer) {
  checked = { ...UNCHECKED, ...answer };
  byId("fallback").parentNode.hidden = !checked.has_fallback;
  showDiagnostics();
  announce("checked");
}

function showStatus(found, failure) {
  warnings = found;
  const { errors, compiles, sizes } = checked;
  const count = [...errors, ...warnings].filter(({ severity }) => severity !== "note").length;
  fill("status", [...sizes, count && counted(count, compiles ? "warning" : "error"), failure].filter(Boolean).join(" · "));
  byId("status").className = failure || !compiles ? "error" : count ? "warning" : "good";
  showDiagnostics();
}

export function showDiagnostics(ofContextFree = contextFreeDiagnostics) {
  contextFreeDiagnostics = ofContextFree;
  const diagnostics = [...(checked.compiles ? warnings : checked.errors), ...contextFreeDiagnostics];
  markDiagnostics(diagnostics);
  const items = diagnostics.map(({ span, severity, message, remedy, example }) => {
    const advice = [remedy, example && `example: ${example}`].filter(Boolean).join("; ");
    const place = link(`${span.file}:${span.line}`, () => visit(span.file, span.line, span.column), severity);
    return element("li", {}, place, ` ${message}`, paragraph("faint", advice));
  });
  const counts = Object.entries(Object.groupBy(diagnostics, ({ severity }) => severity));
  fill("findings-count", counts.map(([severity, found]) => counted(found.length, severity)).join(", "));
  fill("diagnostics", ...items);
  byId("findings").hidden = !items.length;
  // Notes alone stay folded away.
  const hasFault = diagnostics.some(({ severity }) => severity !== "note");
  if (hasFault !== hadFault) byId("findings").open = hadFault = hasFault;
}

export async function chooseGrammar(name, file = name) {
  grammar = name;
  [checked, warnings] = [UNCHECKED, []];
  remember("grammar", name);
  announce("disk");
  check.ask();
  await showFile(file);
}

export const showRule = (name) => markRule(...(Object.hasOwn(checked.rules, name) ? checked.rules[name] : []));

byId("grammar").onchange = ({ target }) => chooseGrammar(target.value);
on("edit", (file) => grammar && !isContextFree(file.name) && check.ask(EDITING_PAUSE));

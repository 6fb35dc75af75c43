// The Ace editor: the file that it shows, and the marks in it.

import { announce, on } from "./dom.js";
import { files, open } from "./files.js";
import { remember } from "./project.js";

const { Range } = ace.require("ace/range");

export const editor = ace.edit("editor", { fontSize: 13, showPrintMargin: false, scrollPastEnd: 0.3 });
editor.setOption("textInputAriaLabel", "Grammar");
// Tab moves on through the page. Ctrl-] and Ctrl-[ indent.
editor.commands.removeCommands(["indent", "outdent"]);

// The lists under the editor take their room from it, and must not hide the line being typed.
new ResizeObserver(() => {
  editor.resize(true);
  if (editor.isFocused()) editor.renderer.scrollCursorIntoView();
}).observe(editor.container);

export let shown = null;
let wanted = null;
let diagnostics = [];
const marks = { diagnostics: [], rule: [] };

// Returns false if another file was asked for meanwhile.
export async function showFile(name, line, column = 1) {
  wanted = name;
  const file = await open(name);
  if (wanted !== name) return false;
  shown = file;
  remember("file", name);
  editor.setSession(file.session);
  if (line) {
    editor.gotoLine(line, column - 1);
    editor.scrollToLine(line - 1, true);
  }
  markDiagnostics(diagnostics);
  announce("files");
  return true;
}

export const visit = (...place) => showFile(...place).then(() => editor.focus());

function clear(kind) {
  for (const [session, id] of marks[kind].splice(0)) session.removeMarker(id);
}

export function markDiagnostics(found) {
  diagnostics = found;
  clear("diagnostics");
  for (const { name, session } of files.values()) {
    const own = diagnostics.filter(({ span }) => span.file === name);
    session.setAnnotations(
      own.map(({ span, severity, message }) => ({ row: span.line - 1, type: severity.replace("note", "info"), text: message })),
    );
    for (const { span, severity } of own) {
      marks.diagnostics.push([session, session.addMarker(rangeOf(session, span), `mark ${severity}`, "text")]);
    }
  }
}

export async function markRule(name, line) {
  if (name && !(await showFile(name, line))) return;
  clear("rule");
  if (!name) return;
  const range = new Range(line - 1, 0, line - 1, 1);
  marks.rule.push([shown.session, shown.session.addMarker(range, "current-rule", "fullLine")]);
}

on("edit", () => clear("rule"));

// The compiler counts characters, and Ace counts UTF-16 units.
function rangeOf(session, { line, column, length }) {
  const characters = [...session.getLine(line - 1)];
  const units = (count) => characters.slice(0, count).join("").length;
  const start = units(column - 1);
  return new Range(line - 1, start, line - 1, Math.max(units(column - 1 + length), start + 1));
}

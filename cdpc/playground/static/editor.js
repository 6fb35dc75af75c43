// The Ace editor, and the files that are open in it.

import { call } from "./api.js";

ace.config.set("useStrictCSP", true);
const { Range } = ace.require("ace/range");

function grammarMode(keywords) {
  const mode = new (ace.require("ace/mode/text").Mode)();
  mode.lineCommentStart = "#";
  mode.HighlightRules = class extends ace.require("ace/mode/text_highlight_rules").TextHighlightRules {
    $rules = {
      start: [
        { token: "comment", regex: /#.*/ },
        { token: "string", regex: /"(?:\\.|[^"\\])*"/ },
        { token: "keyword", regex: /=>|->/ },
        { token: (name) => (keywords.includes(name) ? "keyword" : "text"), regex: /\w[\w$-]*/ },
      ],
    };
  };
  return mode;
}

export class Editor {
  files = new Map();
  current = null;
  #diagnostics = [];
  #marks = [];
  #ruleMark = null;

  constructor(id, keywords, onChange) {
    this.ace = ace.edit(id, { fontSize: 13, showPrintMargin: false, scrollPastEnd: 0.3 });
    this.ace.setOption("textInputAriaLabel", "Grammar");
    this.modes = { rules: grammarMode(keywords), contextFree: grammarMode([]) };
    this.onChange = onChange;
    new ResizeObserver(() => this.#refit()).observe(this.ace.container);
  }

  // The list of errors takes its room from the editor, and must not hide the line being typed.
  #refit() {
    this.ace.resize(true);
    if (this.ace.isFocused()) this.ace.renderer.scrollCursorIntoView();
  }

  async show(name, line, column = 1) {
    if (!this.files.has(name)) await this.#open(name);
    this.current = this.files.get(name);
    this.ace.setSession(this.current.session);
    if (line) {
      this.ace.gotoLine(line, column - 1);
      this.ace.scrollToLine(line - 1, true);
    }
  }

  async #open(name) {
    const { text, version, bundled } = await call("open", { name });
    if (this.files.has(name)) return;
    const mode = /\.cdpg$/i.test(name) ? this.modes.rules : this.modes.contextFree;
    const session = ace.createEditSession(text, mode);
    session.setOptions({ tabSize: 2, newLineMode: "unix", useWorker: false });
    const file = { name, session, saved: text, version, bundled };
    session.on("change", () => this.onChange(file));
    this.files.set(name, file);
    this.mark(this.#diagnostics);
  }

  isEdited = (file) => file.session.getValue() !== file.saved;

  edited = () => [...this.files.values()].filter(this.isEdited);

  edits = () => Object.fromEntries(this.edited().map((file) => [file.name, file.session.getValue()]));

  // Returns the name that was written, which is new if the file was bundled.
  async save(file) {
    const text = file.session.getValue();
    const { name, version } = await call("save", { name: file.name, text, version: file.version });
    this.files.delete(file.name);
    this.files.set(name, Object.assign(file, { name, version, saved: text, bundled: false }));
    return name;
  }

  // Takes the disk's text, as a change that can be undone. Edits are replaced only if `force`.
  async reload(file, force) {
    const known = file.version;
    const { text, version } = await call("open", { name: file.name });
    if (!force && (version === known || file.version !== known || this.isEdited(file))) return;
    Object.assign(file, { saved: text, version });
    file.session.doc.setValue(text);
  }

  mark(diagnostics) {
    this.#diagnostics = diagnostics;
    for (const [session, id] of this.#marks.splice(0)) session.removeMarker(id);
    for (const { name, session } of this.files.values()) {
      const own = diagnostics.filter(({ span }) => span.file === name);
      session.setAnnotations(
        own.map(({ span, severity, message }) => ({ row: span.line - 1, type: severity, text: message })),
      );
      for (const { span, severity } of own) {
        const id = session.addMarker(rangeOf(session, span), `mark ${severity}`, "text");
        this.#marks.push([session, id]);
      }
    }
  }

  markRule(line) {
    this.#ruleMark?.session.removeMarker(this.#ruleMark.id);
    const { session } = this.current;
    const id = line && session.addMarker(new Range(line - 1, 0, line - 1, 1), "current-rule", "fullLine");
    this.#ruleMark = line ? { session, id } : null;
  }
}

// The compiler counts characters, and Ace counts UTF-16 units.
function rangeOf(session, { line, column, length }) {
  const characters = [...session.getLine(line - 1)];
  const units = (count) => characters.slice(0, count).join("").length;
  const start = units(column - 1);
  return new Range(line - 1, start, line - 1, Math.max(units(column - 1 + length), start + 1));
}

// The open files: their text in the page, and on disk.

import { call } from "./api.js";
import { modeFor } from "./colours.js";
import { announce } from "./dom.js";
import { keep, kept, onChangeInOtherTab } from "./unsaved.js";

export const files = new Map();

export const editedFiles = () => [...files.values()].filter((file) => file.isEdited);

export const edits = () => Object.fromEntries(editedFiles().map(({ name, text }) => [name, text]));

class File {
  #isQuiet = false;

  // `disk` is { text, version }, or null if the file is gone. `base` is the version that was edited.
  constructor(name, disk) {
    Object.assign(this, { name, disk, base: disk?.version ?? "" });
    this.session = ace.createEditSession(disk?.text ?? "", modeFor(name));
    this.session.setOptions({ tabSize: 2, newLineMode: "unix", useWorker: false });
    this.session.on("change", () => this.#isQuiet || this.#changed());
  }

  get text() {
    return this.session.getValue();
  }

  get isEdited() {
    return this.text !== this.disk?.text;
  }

  get hasConflict() {
    return this.isEdited && this.disk !== null && this.disk.version !== this.base;
  }

  #changed() {
    files.set(this.name, this); // it may just have been closed, for being gone from the disk
    this.#keep();
    announce("edit", this);
  }

  #keep() {
    if (!this.isEdited) this.base = this.disk.version;
    keep(this.name, this.isEdited ? this.text : null, this.base);
  }

  // As a change that can be undone.
  setText(text, base) {
    this.base = base;
    if (text === this.text) return;
    this.#isQuiet = true;
    this.session.markUndoGroup();
    this.session.doc.setValue(text);
    this.#isQuiet = false;
    announce("edit", this);
  }

  // A file without edits follows the disk.
  setDisk(disk) {
    const wasEdited = this.isEdited;
    this.disk = disk;
    if (wasEdited) this.#keep();
    else this.showDisk();
    announce("files");
  }

  showDisk() {
    if (this.disk) this.setText(this.disk.text, this.disk.version);
    else files.delete(this.name);
    announce("files");
  }

  revert() {
    keep(this.name, null, "");
    this.showDisk();
  }
}

// Reads and writes go one after another, or a read from before a save could undo it.
let latest = Promise.resolve();
export const inTurn = (action) => (latest = latest.then(action, action));

// Null for a file that is gone or cannot be read.
const read = (name) => call("open", { name }).catch((error) => (error.status ? null : Promise.reject(error)));

function add(name, disk) {
  if (!files.has(name)) files.set(name, new File(name, disk));
  return files.get(name);
}

export const open = async (name) => files.get(name) ?? add(name, await call("open", { name }));

export async function followDisk(versions) {
  for (const file of files.values()) {
    const version = versions[file.name];
    if (version !== undefined && version !== (file.disk?.version ?? null)) file.setDisk(await read(file.name));
  }
}

// `version` is the one on disk that may be replaced.
export const save = (file, version = file.base) =>
  inTurn(async () => {
    const { name, text } = file;
    const saved = await call("save", { name, text, version });
    file.disk = { text, version: (file.base = saved.version) };
    keep(name, file.isEdited ? file.text : null, file.base);
    announce("files");
  });

// These two move the edits to new files. They return the new name of each file, by the old.
export const saveAs = (file, target) =>
  moveEdits(async (texts) => {
    const { name } = await call("save", { name: target, text: texts[file.name] ?? file.text, version: "" });
    return { [file.name]: name };
  });

export const saveCopy = (name, target) =>
  moveEdits(async (texts) => (await call("copy", { name, target, edits: texts })).copies);

const moveEdits = (write) =>
  inTurn(async () => {
    const texts = edits();
    const names = await write(texts);
    for (const [old, name] of Object.entries(names)) {
      const file = files.get(old);
      if (file && old !== name && file.text === texts[old]) file.revert();
    }
    return names;
  });

async function takeUnsaved(name, { text, base }) {
  if (text !== null) return (files.get(name) ?? add(name, await read(name))).setText(text, base);
  const file = files.get(name);
  const before = file?.text;
  if (file) file.disk = await read(name);
  if (file && file.text === before) file.showDisk();
}

export async function restoreUnsaved() {
  onChangeInOtherTab((name, change) => inTurn(() => takeUnsaved(name, change)));
  for (const [name, change] of await kept()) await takeUnsaved(name, change);
}

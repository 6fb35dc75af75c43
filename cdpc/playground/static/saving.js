// The row above the editor: choosing a file, saving it, and settling a conflict with the disk.

import { call } from "./api.js";
import { announce, byId, element, fill, on, setOptions } from "./dom.js";
import { editor, showFile, shown } from "./editor.js";
import { editedFiles, files, save, saveAs, saveCopy } from "./files.js";
import { checked, chooseGrammar, grammar } from "./grammar.js";
import { isBundled, isContextFree } from "./project.js";
import { corpusFiles } from "./tests.js";

const CONFLICT = 409;

function showState() {
  if (!shown) return;
  const { name, isEdited, hasConflict, disk } = shown;
  const edited = editedFiles().map((file) => file.name);
  const names = [grammar, ...checked.files, ...corpusFiles, byId("context-free").value, name, ...edited].filter(Boolean);
  setOptions(byId("file"), [...new Set(names)], name, (each) => (edited.includes(each) ? `• ${each}` : each));
  // A project's grammar would not read the copy of its bundled import.
  const isFixed = isBundled(name) && !isContextFree(name) && !isBundled(grammar) && !isEdited;
  editor.setReadOnly(isFixed);
  fill("saved", isFixed ? "read-only" : isEdited && "not saved");
  byId("revert").hidden = !isEdited;
  byId("save").hidden = isBundled(name);
  byId("save").disabled = !isEdited;
  fill("save-as", isBundled(name) ? "Save a copy…" : "Save as…");
  byId("conflict").hidden = !hasConflict || isBundled(name);
  byId("gone").hidden = disk !== null || !isEdited;
}

async function saveShown(version) {
  if (isBundled(shown.name)) return askForName();
  try {
    if (shown.isEdited) await save(shown, version);
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
  } finally {
    announce("disk");
  }
}

// A bundled part or corpus is copied with the grammar that it belongs to.
const wholeOf = (name) => name.replace(/\/.*|\.corpus$/, ".cdpg");

function askForName() {
  const { name } = shown;
  const copy = wholeOf(name).replace("bundled:", "grammars/");
  byId("new-name").value = isBundled(name) ? copy : name.replace(/\.[^.]*$/, "-copy$&");
  byId("copy-note").hidden = !isBundled(name);
  fill("name-error");
  byId("naming").showModal();
}

async function saveUnder(target) {
  const file = shown;
  const names = await (isBundled(file.name) ? saveCopy(wholeOf(file.name), target) : saveAs(file, target));
  byId("naming").close();
  const select = byId("context-free");
  if (names[select.value]) {
    setOptions(select, [names[select.value]]);
    select.dispatchEvent(new Event("change"));
  }
  await chooseGrammar(names[grammar] ?? grammar, names[file.name]);
}

async function showDifference() {
  const { lines } = await call("difference", { name: shown.name, text: shown.text });
  const kinds = { "+": "added", "-": "removed", "@": "faint" };
  fill("lines", ...lines.map((line) => element("div", { className: kinds[line[0]] ?? "" }, line)));
  byId("difference").showModal();
}

function revert() {
  if (!shown.disk && !confirm(`${shown.name} is not on disk, so this text will be lost.`)) return;
  shown.revert();
  announce("disk");
  if (files.has(shown.name)) editor.focus();
}

byId("file").onchange = ({ target }) => showFile(target.value).finally(showState);
byId("save").onclick = () => saveShown();
byId("keep-mine").onclick = () => saveShown(shown.disk.version);
byId("revert").onclick = byId("take-disk").onclick = revert;
byId("save-as").onclick = byId("keep-both").onclick = askForName;
byId("show-difference").onclick = showDifference;
byId("naming").onsubmit = (event) => {
  event.preventDefault();
  saveUnder(byId("new-name").value.trim()).catch(({ message }) => fill("name-error", message));
};
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) saveShown();
});
for (const event of ["files", "edit", "checked"]) on(event, showState);

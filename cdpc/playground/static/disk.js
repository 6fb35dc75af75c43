// Following the disk: the open files, the lists of grammars, and what the grammar depends on.

import { call } from "./api.js";
import { byId, fill, on, setOptions } from "./dom.js";
import { showFile, shown } from "./editor.js";
import { files, followDisk, inTurn } from "./files.js";
import { check, checked, chooseGrammar, grammar } from "./grammar.js";
import { start } from "./project.js";
import { Task } from "./task.js";
import { sendWaiting } from "./unsaved.js";

const POLL_MILLISECONDS = 1000;
const AFTER_EDIT = 300;

let seen = start;

export const disk = new Task({
  fetch: () => inTurn(look),
  show: showDisk,
  fail: ({ message, status }) => fill("connection", message, !status && " Your edits are kept in this browser."),
  repeat: () => POLL_MILLISECONDS,
});

async function look() {
  const answer = await call("watch", { names: [...new Set([grammar, ...files.keys(), ...checked.files])] });
  if (answer.project !== start.project) {
    throw Object.assign(new Error(`The server now serves ${answer.project}. Reload the page.`), { status: 409 });
  }
  await followDisk(answer.versions);
  const unkept = await sendWaiting().catch(({ message }) => `Edits are kept only in this browser: ${message}`);
  return { ...answer, unkept };
}

function showDisk(answer) {
  const hasChanged = answer.revision !== seen.revision;
  seen = answer;
  fill("connection", answer.unkept);
  const isGone = answer.versions[grammar] === null && !files.has(grammar);
  if (isGone) return chooseGrammar(answer.rules[0]);
  if (shown && !files.has(shown.name)) showFile(grammar);
  showLists();
  if (hasChanged) check.ask();
}

// A grammar that is gone stays while it has edits.
export function showLists() {
  setOptions(byId("grammar"), [...new Set([...seen.rules, grammar])], grammar);
  const select = byId("context-free");
  const chosen = select.value;
  const names = new Set(["", ...seen.context_free, files.has(chosen) ? chosen : ""]);
  setOptions(select, [...names], chosen, (name) => name || "no grammar");
  if (select.value !== chosen) select.dispatchEvent(new Event("change"));
}

on("disk", () => (showLists(), disk.ask()));
on("offline", () => (seen = { ...seen, revision: null })); // so that all is asked again
on("edit", () => grammar && disk.ask(AFTER_EDIT));
addEventListener("focus", () => grammar && disk.ask());

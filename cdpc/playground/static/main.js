// Starts the page where this tab left it.

import "./answer.js";
import "./comparison.js";
import "./completion.js";
import "./disk.js";
import "./examples.js";
import "./saving.js";
import "./stepper.js";
import { byId, setOptions, showAlert } from "./dom.js";
import { editedFiles, open, restoreUnsaved } from "./files.js";
import { chooseGrammar } from "./grammar.js";
import { isContextFree, recall, start } from "./project.js";
import { showTab } from "./tabs.js";
import { training } from "./training.js";

addEventListener("unhandledrejection", ({ reason }) => showAlert(reason.message));
addEventListener("error", ({ error }) => error && showAlert(error.message));
for (const close of document.querySelectorAll("dialog .close")) close.onclick = () => close.closest("dialog").close();
document.title = `${start.project.split("/").at(-1)} – cdpc playground`;

async function firstThatOpens(...names) {
  for (const name of names.filter(Boolean)) if (await open(name).catch(() => null)) return name;
}

await restoreUnsaved();
const restored = editedFiles().map(({ name }) => name);
if (restored.length && !recall("file")) showAlert(`Your unsaved edits are back: ${restored.join(", ")}`, "good");

const isComparing = isContextFree(start.first);
const edited = start.rules.find((name) => restored.includes(name));
const grammar = await firstThatOpens(recall("grammar"), !start.first && edited, ...start.rules);
if (isComparing) setOptions(byId("context-free"), [start.first]);
await chooseGrammar(grammar, await firstThatOpens(recall("file"), start.first, restored[0], grammar));
showTab(isComparing ? "all" : "tree");
training.ask();

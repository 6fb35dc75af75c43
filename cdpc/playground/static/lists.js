// Trying other entries in a grammar's lists, and a context. The browser keeps them, by grammar.

import { announce, byId, element, fill, on, setOptions } from "./dom.js";
import { checked, grammar } from "./grammar.js";
import { keyFor } from "./project.js";

const key = () => keyFor(`lists of ${grammar}`);
const stored = () => ({ texts: {}, context: "", ...JSON.parse(localStorage.getItem(key())) });
const edited = () => Object.entries(stored().texts).filter(([name]) => Object.hasOwn(checked.lists, name));

function parsed(json, otherwise) {
  try {
    return JSON.parse(json);
  } catch {
    return otherwise;
  }
}

// A line may also be an entry in JSON, which is how it gets a context.
function entryOf(line) {
  if (line.startsWith("{")) return parsed(line, line);
  const [, name, value] = line.match(/^(.*?)\s*=>\s*(.*)$/) ?? [];
  return value === undefined ? line : { in: name, out: parsed(value, value) };
}

function lineOf(entry) {
  const { in: name, out = null, context } = typeof entry === "string" ? { in: entry, out: entry } : entry;
  if (context || out === null || /^\{|=>|\n/.test(name)) return JSON.stringify(entry);
  return out === name ? name : `${name} => ${JSON.stringify(out)}`;
}

const textOf = (entries) => entries.map(lineOf).join("\n");
const entriesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean).map(entryOf);

// The server says what is wrong with an entry or the context.
export function givenLists() {
  const context = stored().context.trim();
  const lists = Object.fromEntries(edited().map(([name, text]) => [name, entriesOf(text)]));
  return { lists, context: context ? parsed(context, context) : null };
}

function showLists() {
  if (!checked.compiles) return;
  const [names, own] = [Object.keys(checked.lists), new Map(edited())];
  byId("lists").hidden = !names.length;
  if (!names.length) return;
  setOptions(byId("list"), names, byId("list").value, (name) => (own.has(name) ? `• ${name}` : name));
  const name = byId("list").value;
  const values = { entries: own.get(name) ?? textOf(checked.lists[name]), context: stored().context };
  for (const [id, value] of Object.entries(values)) if (byId(id).value !== value) byId(id).value = value;
  byId("reset-list").disabled = !own.has(name);
  byId("export-lists").disabled = !own.size;
  fill("lists-state", own.size && `· edited here: ${[...own.keys()].join(", ")}`);
}

// A text that is undefined goes back to the grammar's.
function change(texts, context = stored().context) {
  localStorage.setItem(key(), JSON.stringify({ texts: { ...stored().texts, ...texts }, context }));
  showLists();
  announce("lists");
}

async function load(file) {
  const lists = Object.entries(parsed(await file.text(), null) ?? {});
  const isKnown = ([name, entries]) => Object.hasOwn(checked.lists, name) && Array.isArray(entries);
  if (!lists.length || !lists.every(isKnown)) {
    throw new Error(`${file.name} must be a JSON object of lists, named ${Object.keys(checked.lists).join(" or ")}`);
  }
  change(Object.fromEntries(lists.map(([name, entries]) => [name, textOf(entries)])));
}

byId("list").onchange = showLists;
byId("entries").oninput = ({ target }) => change({ [byId("list").value]: target.value });
byId("context").oninput = ({ target }) => change({}, target.value);
byId("reset-list").onclick = () => change({ [byId("list").value]: undefined });
byId("load-lists").onclick = () => byId("lists-file").click();
byId("lists-file").onchange = ({ target }) => load(target.files[0]).finally(() => (target.value = ""));
byId("export-lists").onclick = () => {
  const href = URL.createObjectURL(new Blob([JSON.stringify(givenLists().lists, null, 2)]));
  element("a", { href, download: "lists.json" }).click();
};
on("checked", showLists);

// Keeping unsaved text. Each change goes at once into the browser's storage, and waits there
// until the server has it.

import { call } from "./api.js";
import { keyFor } from "./project.js";

const KEY = keyFor("unsaved");
const otherTabs = new BroadcastChannel(KEY);

const waiting = () => JSON.parse(localStorage.getItem(KEY) ?? "{}");
const store = (changes) => localStorage.setItem(KEY, JSON.stringify(changes));

// `text` is null once the file has no edits.
export function keep(name, text, base) {
  const change = { text, base, time: Date.now() };
  otherTabs.postMessage([name, change]);
  store({ ...waiting(), [name]: change });
}

export async function sendWaiting() {
  const changes = waiting();
  if (!Object.keys(changes).length) return;
  await call("keep_unsaved", { changes });
  const isSent = ([name, change]) => JSON.stringify(change) === JSON.stringify(changes[name]);
  store(Object.fromEntries(Object.entries(waiting()).filter((entry) => !isSent(entry))));
}

// Pairs of a file's name and its latest unsaved text.
export async function kept() {
  const local = waiting();
  const all = await call("unsaved").catch((error) => reportError(error) ?? {});
  for (const [name, change] of Object.entries(local)) {
    if (!(all[name]?.time > change.time)) all[name] = change;
  }
  return Object.entries(all).filter(([, { text }]) => text !== null);
}

// All tabs show the same unsaved text, so that none keeps its own over another's.
export function onChangeInOtherTab(listener) {
  otherTabs.onmessage = ({ data }) => listener(...data);
}

addEventListener("beforeunload", (event) => {
  if (Object.values(waiting()).some(({ text }) => text !== null)) event.preventDefault();
});

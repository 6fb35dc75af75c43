// The views of a parse, and the tasks that keep them current.

import { announce, byId, fill, on } from "./dom.js";
import { split } from "./sentence.js";
import { Task } from "./task.js";

const buttons = [...document.querySelectorAll(".tab")];

export let tab = "tree";

export function showTab(name) {
  tab = document.body.dataset.tab = name;
  for (const each of buttons) each.ariaPressed = each.value === name;
  for (const part of document.querySelectorAll("[data-tabs]")) part.hidden = !part.dataset.tabs.split(" ").includes(name);
  announce("tab");
}

// A task that runs only while its region is in view. If it fails, what it last showed stays, marked
// as old, under the reason.
export function viewTask({ region, fetch, show, after = split }) {
  const isShown = () => !region.closest("[hidden]");
  const mark = (reason) => {
    region.classList.toggle("old", Boolean(reason));
    region.inert = Boolean(reason);
    if (region.dataset.tabs) fill("notice", reason);
  };
  const task = new Task({
    region,
    after,
    fetch: () => isShown() && fetch(),
    show: (answer) => answer && (mark(null), show(answer)),
    fail: ({ message }) => isShown() && mark(message),
  });
  if (after === split) on("tab", () => task.ask());
  return task;
}

for (const each of buttons) each.onclick = () => showTab(each.value);
byId("widen").onclick = () => {
  const isWide = document.body.classList.toggle("wide");
  fill("widen", isWide ? "Show editor" : "Hide editor");
};

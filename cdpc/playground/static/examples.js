// Searching the grammar's examples.

import { button, byId, counted, fill, span } from "./dom.js";
import { checked } from "./grammar.js";
import { type } from "./sentence.js";

const MOST_SHOWN = 1000;

function choose(text) {
  byId("examples").close();
  type(text);
}

function showFound() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const found = checked.examples.filter((pair) => words.every((word) => pair.join(" ").toLowerCase().includes(word)));
  const rows = found.slice(0, MOST_SHOWN).map(([text, rule]) => {
    const row = button(span("grow", text), () => choose(text), { className: "row", tabIndex: -1 });
    row.append(span("faint", rule));
    return row;
  });
  fill("found", ...rows);
  fill("found-count", `${found.length} of ${counted(checked.examples.length, "example")}`);
}

byId("show-examples").onclick = () => {
  showFound();
  byId("examples").showModal();
  byId("search").select();
};
byId("search").oninput = showFound;
byId("examples").onkeydown = (event) => {
  const search = byId("search");
  const first = byId("found").firstChild;
  const row = event.target.closest("#found button");
  if (event.key === "ArrowDown") (row ? row.nextSibling : first)?.focus();
  else if (event.key === "ArrowUp") (row?.previousSibling ?? search).focus();
  else if (event.key === "Enter" && event.target === search) first?.click();
  else return;
  event.preventDefault();
};

// The parsers side by side, with the phrases on which they differ marked.

import { call } from "./api.js";
import { announce, byId, element, on, paragraph } from "./dom.js";
import { shown } from "./editor.js";
import { draft, EDITING_PAUSE, showDiagnostics } from "./grammar.js";
import { isContextFree } from "./project.js";
import { query, sentence, split } from "./sentence.js";
import { tab, viewTask } from "./tabs.js";
import { Task } from "./task.js";
import { problemsOf, verdict } from "./verdict.js";
import { nodesOf, parseSvg, Viewer } from "./viewer.js";

const trees = new Map(); // for each group of cards, the trees that are compared

function card(title, result, heading = result.unavailable ? [] : verdict(result)) {
  const header = element("div", { className: "row" }, element("h2", {}, title), ...heading);
  const article = element("article", {}, header, result.unavailable && paragraph("faint", result.unavailable));
  const image = result.tree && parseSvg(result.tree.svg);
  if (image) {
    new Viewer(article.appendChild(element("div"))).show(image, result.tree.brackets);
    article.style.setProperty("--width", `${image.viewBox.baseVal.width}px`);
    article.style.setProperty("--height", `${image.viewBox.baseVal.height}px`);
  }
  if (result.problems) article.append(...problemsOf(result).slice(0, 1));
  return { article, image, phrases: result.tree?.phrases };
}

function showCards(id, cards) {
  byId(id).replaceChildren(...cards.map(({ article }) => article));
  trees.set(id, cards.filter(({ image }) => image));
  const all = [...trees.values()].flat();
  for (const { image, phrases } of all) {
    nodesOf(image).forEach((node, row) => {
      const isShared = !phrases[row] || all.every((other) => other.phrases.includes(phrases[row]));
      node.classList.toggle("differs", !isShared);
    });
  }
}

// Deciders that give the same answer share a card.
viewTask({
  region: byId("by-deciders"),
  fetch: () => call("compare", { query: query() }),
  show(results) {
    const groups = Map.groupBy(Object.keys(results), (name) => results[name].unavailable ?? results[name].tree?.brackets);
    showCards("by-deciders", [...groups.values()].map((names) => card(names.join(", "), results[names[0]])));
  },
});

viewTask({
  region: byId("by-treebank"),
  fetch: () => call("treebank", { sentence: sentence() }),
  show: (result) => showCards("by-treebank", [card("treebank", result)]),
});

// A context-free grammar is checked also while it is only edited.
const earley = new Task({
  region: byId("by-earley"),
  after: split,
  fetch() {
    const name = tab === "all" ? byId("context-free").value : isContextFree(shown?.name) && shown.name;
    return name ? call("earley", { draft: draft(name), sentence: tab === "all" ? sentence() : "" }) : null;
  },
  show: showEarley,
  fail: ({ message }) => showEarley(byId("context-free").value ? { unavailable: message } : null),
});

function showEarley(result) {
  showDiagnostics(result?.diagnostics ?? []);
  const ranked = (result?.ranked ?? []).map((parse, index) => {
    const weight = parse.log2_probability;
    const figure = weight === null ? "" : `, log₂ probability ${weight.toFixed(2)}`;
    return card("Earley", parse, [paragraph("faint", `${index + 1} of ${result.count}${figure}`)]);
  });
  showCards("by-earley", result && !ranked.length ? [card("Earley", result)] : ranked);
}

byId("context-free").onchange = () => (announce("files"), earley.ask());
on("tab", () => earley.ask());
on("edit", (file) => isContextFree(file.name) && earley.ask(EDITING_PAUSE));

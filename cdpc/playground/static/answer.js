// The chosen decider's answer: the verdict, the words, the tree and the dependencies.

import { call } from "./api.js";
import { arcs } from "./arcs.js";
import { bar, byId, element, fill, paragraph } from "./dom.js";
import { showMeaning } from "./meaning.js";
import { query, replaceSentence } from "./sentence.js";
import { viewTask } from "./tabs.js";
import { addToTests } from "./tests.js";
import { problemsOf, verdict } from "./verdict.js";
import { nodesOf, parseSvg, Viewer } from "./viewer.js";

const WEAK_SHARE = 0.4;

const tree = new Viewer(byId("tree"));
const dependencies = new Viewer(byId("dependencies"));

export const answer = viewTask({
  region: byId("answer"),
  fetch: () => call("parse", { query: query() }),
  show(result) {
    // The text may have changed since the button was drawn.
    const correct = (text) => answer.isPending || replaceSentence(text);
    byId("add-test").onclick = () => answer.isPending || addToTests(result.grammatical);
    fill("verdict", ...verdict(result));
    fill("problems", ...result.notes.map((note) => paragraph("notice", note)), ...problemsOf(result, correct));
    fill("words", ...words(result));
    tree.show(result.tree && parseSvg(result.tree.svg), result.tree?.brackets);
    showMeaning(result, (start, end) => pointAt(result, start, end));
    dependencies.show(result.dependencies && arcs(result.tokens, result.dependencies), "Dependencies");
    byId("no-dependencies").hidden = Boolean(result.dependencies);
  },
});

function pointAt(result, start, end) {
  const nodes = result.tree ? nodesOf(tree.image) : [];
  [...byId("words").children].forEach((word, position) => {
    for (const shown of [word, nodes[result.tree?.words[position]]]) {
      shown?.classList.toggle("pointed", start <= position && position < end);
    }
  });
}

function words({ tokens, problems, word_strengths: strengths }) {
  const strongest = Math.max(...(strengths ?? []));
  return tokens.map((token, position) => {
    const covers = ({ token: first, end }) =>
      Math.min(first, tokens.length - 1) === position || (first <= position && position < end);
    const share = strengths && strengths[position] / strongest;
    const problem = problems.find(covers);
    const title = [problem?.message, strengths && `Strength ${strengths[position].toFixed(1)}`];
    return element(
      "div",
      { className: `word${strengths && share < WEAK_SHARE ? " weak" : ""}`, title: title.filter(Boolean).join("\n") },
      element("span", { className: problem ? "problem" : "" }, token),
      strengths && bar(share),
    );
  });
}

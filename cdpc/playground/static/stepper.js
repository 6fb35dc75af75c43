// Stepping back and forth through a parse, while its tree grows.

import { call } from "./api.js";
import { byId, fill, link, span } from "./dom.js";
import { editor } from "./editor.js";
import { showRule } from "./grammar.js";
import { query } from "./sentence.js";
import { showState } from "./state.js";
import { tab, viewTask } from "./tabs.js";
import { nodesOf, parseSvg, Viewer } from "./viewer.js";

const ENDINGS = {
  parsed: "The parse ends here.",
  repaired: "The parse ends here.",
  looped: "The parser then runs out of steps: the rules loop.",
  cut: "Later steps are not shown; use cdpc trace.",
};

const slider = byId("step");
const viewer = new Viewer(byId("growing-tree"));
let trace = null;

const visitRule = (name) => showRule(name).then(() => editor.focus());

const steps = viewTask({
  region: byId("steps"),
  async fetch() {
    const asked = query();
    return { ...(await call("steps", { query: asked })), key: `${asked.decider} ${asked.sentence}` };
  },
  // A new sentence opens at its first problem. After an edit to the grammar, the place is kept.
  show(latest) {
    const isNew = latest.key !== trace?.key;
    trace = latest;
    slider.max = trace.steps.length - 1;
    if (isNew) slider.value = Math.max(0, trace.steps.findIndex((step) => !step.rule));
    viewer.show(parseSvg(trace.svg), "The tree so far");
    draw(isNew);
  },
});

const state = viewTask({
  region: byId("state"),
  after: steps,
  fetch: () => call("step", { query: query(), number: slider.valueAsNumber }),
  show: (step) => showState(step, visitRule),
});

function draw(withRule) {
  const number = slider.valueAsNumber;
  const { token, rule, repair } = trace.steps[number];
  const otherwise = repair ? `no rule matches; repair: ${repair}` : "no rule matches, and the parser is stuck";
  fill("step-number", `Step ${number + 1} of ${trace.steps.length}`);
  fill(
    "step-summary",
    "At ",
    span("item", trace.tokens[token]),
    " ",
    ...(rule ? ["the rule ", link(rule, () => visitRule(rule), "name"), " fires. "] : [span("error", `${otherwise}. `)]),
    number === trace.steps.length - 1 && span("faint", ENDINGS[trace.outcome]),
  );
  grow(number, token);
  if (withRule) showRule(rule);
}

// A node shows once it or a child is attached. Its branch is dashed while it is still open.
function grow(number, token) {
  const { parents, attached, words, outcome } = trace;
  const isWhole = number === trace.steps.length - 1 && (outcome === "parsed" || outcome === "repaired");
  const nodes = nodesOf(viewer.image);
  const seenAt = [...attached];
  for (let row = nodes.length - 1; row > 0; row--) seenAt[parents[row]] = Math.min(seenAt[parents[row]], attached[row]);
  const isDone = (step) => isWhole || (step <= number && !(outcome === "stuck" && step === trace.steps.length - 1));
  nodes.forEach((node, row) => {
    const classes = {
      word: words.includes(row),
      unbuilt: !isDone(seenAt[row]),
      loose: !isDone(attached[row]),
      apart: !isDone(seenAt[parents[row]]),
      new: attached[row] === number || seenAt[row] === number,
      current: row === words[token],
    };
    node.setAttribute("class", Object.keys(classes).filter((name) => classes[name]).join(" "));
  });
  viewer.image.classList.toggle("growing", !isWhole);
  viewer.centre(nodes[words[token]].lastElementChild);
}

function move(distance) {
  if (!trace || steps.isPending || byId("steps").inert) return;
  slider.valueAsNumber += distance;
  draw(true);
  state.ask();
}

slider.oninput = () => move(0);
byId("back").onclick = () => move(-1);
byId("forward").onclick = () => move(1);
addEventListener("keydown", (event) => {
  const distance = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (tab !== "steps" || !distance || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  move(distance);
});

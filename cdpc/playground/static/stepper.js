// Stepping back and forth through a parse.

import { bar, byId, element, link, paragraph } from "./dom.js";

const ENDINGS = {
  parsed: "The parse ends here.",
  repaired: "The parse ends here.",
  stuck: "The parser is stuck.",
  looped: "The parser then runs out of steps: the rules loop.",
  cut: "Later steps are not shown; use cdpc trace.",
};

export class Stepper {
  #trace = null;
  #sentence = null;

  // `showRule(name, asked)` shows a rule in the editor.
  constructor(showRule) {
    this.showRule = showRule;
    this.slider = byId("step");
    this.slider.oninput = () => this.#move(0);
    byId("back").onclick = () => this.#move(-1);
    byId("forward").onclick = () => this.#move(1);
  }

  // The steps come after the tree. Until then the old ones are dimmed.
  wait() {
    byId("stepper").classList.add("waiting");
  }

  // A new sentence opens at its first problem. After an edit to the grammar, the place is kept.
  show(trace, sentence) {
    this.#trace = trace;
    byId("stepper").hidden = !trace;
    byId("stepper").classList.remove("waiting");
    if (!trace) return;
    const fault = Math.max(0, trace.steps.findIndex((step) => !step.rule));
    const place = sentence === this.#sentence ? this.slider.valueAsNumber : fault;
    this.#sentence = sentence;
    this.slider.max = trace.steps.length - 1;
    this.slider.value = place;
    this.#draw();
  }

  #move(distance) {
    this.slider.valueAsNumber += distance;
    this.showRule(this.#draw().rule, false);
  }

  #draw() {
    const { steps, outcome } = this.#trace;
    const number = this.slider.valueAsNumber;
    const step = steps[number];
    const isLast = number === steps.length - 1;
    byId("step-number").textContent = `Step ${number + 1} of ${steps.length}`;
    byId("back").disabled = number === 0;
    byId("forward").disabled = isLast;
    byId("state").replaceChildren(
      state(step),
      paragraph(step.rule ? "faint" : "error", heading(step)),
      element("div", { className: "bars" }, ...step.bars.map((row) => this.#bar(row))),
      paragraph("faint", isLast ? ENDINGS[outcome] : ""),
    );
    [...byId("words").querySelectorAll(".word")].forEach((word, position) => {
      const holds = ({ start, end }) => start !== null && start <= position && position < end;
      word.classList.toggle("in-buffer", step.buffer.some(holds));
    });
    return step;
  }

  #bar({ name, result, share, figure, note }) {
    const isRepair = result === "chosen" || result === "weighed";
    return element(
      "div",
      { className: `bar ${result}` },
      isRepair ? element("span", { className: "name" }, name) : link(name, () => this.showRule(name, true), "name"),
      bar(share),
      element("span", {}, figure),
      element("span", { className: "faint" }, note),
    );
  }
}

function heading({ rule, repair }) {
  if (rule) return "The rules in play, by how many of their tests pass:";
  return repair ? `No rule matches. Repair: ${repair}` : "No rule matches. The nearest:";
}

function item({ text, category, readings }, name = "") {
  const label = element("b", {}, category);
  return element("span", { className: "item", title: readings }, name, label, ` ${text}`);
}

function state({ depth, stack, buffer, registers, packets }) {
  const rows = {
    Stack: [depth > stack.length && "…", ...stack.map((node) => item(node))],
    Buffer: buffer.map((cell) => item(cell)),
    Registers: Object.entries(registers).map(([name, held]) => item(held, `${name}: `)),
    Packets: [packets.join(", ")],
  };
  const cells = Object.entries(rows).flatMap(([name, parts]) => [
    element("dt", {}, name),
    element("dd", { className: name.toLowerCase() }, ...(parts.some(Boolean) ? parts : ["–"])),
  ]);
  return element("dl", {}, ...cells);
}

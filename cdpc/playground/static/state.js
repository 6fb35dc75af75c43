// The machine's state before a step, and the rules and repairs that competed in it.

import { bar, element, fill, link, span } from "./dom.js";

export function showState({ depth, stack, buffer, registers, packets, bars }, visitRule) {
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
  const competitors = element("div", { className: "bars" }, ...bars.map((each) => competitor(each, visitRule)));
  fill("state", element("dl", {}, ...cells), competitors);
}

function item({ text, category, readings }, name = "") {
  return element("span", { className: "item", title: readings }, name, element("b", {}, category), ` ${text}`);
}

function competitor({ name, result, share, figure, note }, visitRule) {
  const isRepair = result === "chosen" || result === "weighed";
  return element(
    "div",
    { className: `bar ${result}` },
    isRepair ? span("name", name) : link(name, () => visitRule(name), "name"),
    bar(share),
    element("span", { title: isRepair ? "The net's favour" : "The tests that pass" }, figure),
    span("faint", note),
  );
}

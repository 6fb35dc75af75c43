// Building the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const paragraph = (className, text) => element("p", { className }, text);

export const link = (text, onclick, className = "") =>
  element("button", { className: `link ${className}`, onclick }, text);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function bar(share) {
  const fill = element("div", { className: "fill" });
  fill.style.width = `${100 * share}%`;
  return element("div", { className: "track" }, fill);
}

export function setOptions(select, values, chosen, label = (value) => value) {
  select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  select.value = values.includes(chosen) ? chosen : values[0];
}

export function showAlert(message, ...buttons) {
  const dismiss = element("button", { onclick: hideAlert }, "Dismiss");
  byId("alert").replaceChildren(message, ...buttons, dismiss);
  byId("alert").hidden = false;
}

export function hideAlert() {
  byId("alert").hidden = true;
}

// Building the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const span = (className, ...children) => element("span", { className }, ...children);

export const paragraph = (className, ...children) => element("p", { className }, ...children);

export const button = (text, onclick, properties) =>
  element("button", { type: "button", onclick, ...properties }, text);

export const link = (text, onclick, className = "") =>
  button(text, onclick, { className: `link ${className}` });

export const fill = (id, ...children) => byId(id).replaceChildren(...children.filter(Boolean));

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function bar(share) {
  const filled = element("div", { className: "fill" });
  filled.style.width = `${100 * share}%`;
  return element("div", { className: "track" }, filled);
}

// An unchanged list is left alone, since the user may have it open.
export function setOptions(select, values, chosen, label = (value) => value) {
  const options = values.map((value) => new Option(label(value), value));
  const isSame = (option, index) => option.isEqualNode(select.options[index]);
  if (options.length !== select.length || !options.every(isSame)) select.replaceChildren(...options);
  if (select.value !== chosen) select.value = values.includes(chosen) ? chosen : values[0];
}

export function showAlert(message, className = "error") {
  const dismiss = button("Dismiss", () => (byId("alert").hidden = true));
  fill("alert", span("grow", message), dismiss);
  Object.assign(byId("alert"), { hidden: false, className: `row ${className}` });
}

// The page's modules tell each other what happened by these events:
// "edit" (a file's text changed), "files" (their state did), "checked", "disk", "lists", "offline" and "tab".
export const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`cdpc-${name}`, { detail }));

export const on = (name, listener) => document.addEventListener(`cdpc-${name}`, ({ detail }) => listener(detail));

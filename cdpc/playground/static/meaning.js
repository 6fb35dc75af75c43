// A result's meaning, in which each value points at its words.

import { byId, element, fill, paragraph, span } from "./dom.js";

// `pointAt(start, end)` highlights those tokens.
export function showMeaning({ meaning, repaired_meaning: guess, meaning_spans: spans }, pointAt) {
  const places = new Map((spans ?? []).map(([path, ...place]) => [JSON.stringify(path), place]));

  function draw(value, path) {
    const isLeaf = typeof value !== "object" || !value || !Object.keys(value).length;
    const node = isLeaf ? span("leaf", JSON.stringify(value)) : span("", ...membersOf(value, path));
    const place = places.get(JSON.stringify(path));
    if (place) Object.assign(node, { place, tabIndex: isLeaf ? 0 : -1 }).classList.add("value");
    return node;
  }

  function membersOf(value, path) {
    const isList = Array.isArray(value);
    const rows = (isList ? [...value.entries()] : Object.entries(value)).map(([key, member]) =>
      element("div", {}, !isList && `${key}: `, draw(member, [...path, key])),
    );
    return [isList ? "[" : "{", element("div", { className: "members" }, ...rows), isList ? "]" : "}"];
  }

  function point(node) {
    byId("meaning").querySelector(".pointed")?.classList.remove("pointed");
    node?.classList.add("pointed");
    pointAt(...(node?.place ?? [0, 0]));
  }

  if ((meaning ?? guess) === null) return fill("meaning");
  const code = element("code", {}, draw(meaning ?? guess, []));
  for (const event of ["mouseover", "focusin"]) code.addEventListener(event, ({ target }) => point(target.closest(".value")));
  for (const event of ["mouseleave", "focusout"]) code.addEventListener(event, () => point(null));
  const heading = meaning === null
    ? [element("h2", { className: "guess warning" }, "A guess at the meaning"), paragraph("faint", "It needed a repair. Confirm it with the user.")]
    : [element("h2", {}, "Meaning")];
  fill("meaning", ...heading, code);
}

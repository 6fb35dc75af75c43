// Showing a parser's result.

import { bar, element, paragraph } from "./dom.js";

const SMALLEST_SCALE = 0.6;

// The server has escaped the words, and the content security policy would let no script run.
export function drawing({ svg, tree }) {
  const image = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  image.style.minWidth = `${SMALLEST_SCALE * image.getAttribute("width")}px`;
  image.setAttribute("role", "img");
  image.setAttribute("aria-label", tree);
  return element("div", { className: "tree" }, image);
}

export function verdict(result) {
  if (result.unavailable) return [paragraph("faint", result.unavailable)];
  const strength = result.strength === null ? "" : `, strength ${result.strength.toFixed(2)}`;
  const problems = result.problems.map(({ message }) => paragraph("error", message));
  if (!result.tree) return [paragraph("error", "No parse"), ...problems];
  if (result.is_uncovered) return [paragraph("faint", `No fault found; beyond the rules, so parsed by the model${strength}`)];
  if (result.grammatical === null) return [paragraph("faint", `Parsed${strength}`), ...problems];
  if (result.grammatical) return [paragraph("good", `Grammatical${strength}`)];
  const repaired = result.source === "repair" ? "; repaired" : "";
  return [paragraph("warning", `Not grammatical${repaired}${strength}`), ...problems];
}

export function words({ tokens, problems, word_strengths: strengths }) {
  const strongest = Math.max(...(strengths ?? []));
  const cells = tokens.map((token, position) => {
    const problem = problems.find((p) => Math.min(p.token, tokens.length - 1) === position);
    const share = strengths && strengths[position] / strongest;
    return element(
      "div",
      { className: `word${strengths && share < 0.4 ? " weak" : ""}`, title: problem?.message ?? "" },
      element("span", { className: problem ? "problem" : "" }, token),
      strengths && bar(share),
      strengths && element("small", {}, strengths[position].toFixed(1)),
    );
  });
  return strengths ? [...cells, element("small", {}, "strength")] : cells;
}

// The tree comes before the problems, so that the trees of a row line up.
export function column(result) {
  const [summary, ...problems] = verdict(result);
  return [summary, ...(result.svg ? [drawing(result)] : []), ...problems];
}

export function earleyColumn(result) {
  if (!result.ranked?.length) return verdict(result);
  const parses = result.ranked.flatMap((parse, index) => {
    const weight = parse.log2_probability;
    const figure = weight === null ? "" : `, log₂ probability ${weight.toFixed(2)}`;
    return [paragraph("faint", `Parse ${index + 1}${figure}`), drawing(parse)];
  });
  return [paragraph("good", result.count), ...parses];
}

// A result in words: its answer, what built its tree, and its problems.

import { button, element, paragraph, span } from "./dom.js";

const SOURCES = { rules: "Tree by the rules", repair: "Tree by repair", model: "Tree by the model" };

function answerOf({ tree, grammatical, is_uncovered: isUncovered, has_fallback: hasFallback }) {
  if (grammatical) return span("answer good", "Grammatical");
  if (!tree) return span("answer error", "No parse");
  if (grammatical === false) return span("answer error", hasFallback ? "Has a fault" : "Rejected by the rules");
  return isUncovered && span("answer warning", "Not covered; no fault found");
}

export function verdict(result) {
  const details = [SOURCES[result.source], result.strength !== null && `strength ${result.strength.toFixed(1)}`];
  return [answerOf(result), span("faint", details.filter(Boolean).join(", "))];
}

// Later repairs at the same word are for the same fault. `correct(text)` takes a corrected sentence.
export function problemsOf({ problems, tokens }, correct) {
  const isNew = (problem, index) => problem.corrected !== null || problem.token !== problems[index - 1]?.token;
  return problems.filter(isNew).map((problem) => {
    const offer = correct && problem.corrected !== null;
    const fix = offer && button(remedy(problem, tokens), () => correct(problem.corrected), { className: "fix" });
    return paragraph("fault row", element("span", { className: "grow" }, problem.message), fix);
  });
}

function remedy({ token, end, replacement }, tokens) {
  if (token === end) return `Insert “${replacement}”`;
  return replacement ? `Change to “${replacement}”` : `Delete “${tokens.slice(token, end).join(" ")}”`;
}

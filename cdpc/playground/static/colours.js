// The editor's colours. They come from the TextMate grammar that other editors use.

import { hasRules } from "./project.js";

ace.config.set("useStrictCSP", true);
const { Mode } = ace.require("ace/mode/text");
const { TextHighlightRules } = ace.require("ace/mode/text_highlight_rules");

function modeOf(rules) {
  const mode = new Mode();
  mode.lineCommentStart = "#";
  mode.HighlightRules = class extends TextHighlightRules {
    $rules = { start: rules };
  };
  return mode;
}

// Ace's theme would colour every name as a variable.
const tokenOf = ({ name = "text" }) => (name.startsWith("variable.other") ? "text" : name);

const { patterns } = await (await fetch("textmate/cdpg.tmLanguage.json")).json();
const withRules = modeOf(
  patterns.map((pattern) => ({
    regex: pattern.match,
    token: pattern.captures ? Object.values(pattern.captures).map(tokenOf) : tokenOf(pattern),
  })),
);
const contextFree = modeOf([
  { token: "comment", regex: /#.*/ },
  { token: "string", regex: /"[^"]*"|'[^']*'/ },
  { token: "keyword", regex: /->/ },
]);

export const modeFor = (name) => (hasRules(name) ? withRules : contextFree);

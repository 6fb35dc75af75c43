// The words that may come next.

import { answer } from "./answer.js";
import { call } from "./api.js";
import { button, byId, fill, span } from "./dom.js";
import { checked } from "./grammar.js";
import { query, replaceSentence, sentenceSoFar } from "./sentence.js";
import { Task } from "./task.js";

const MOST_SHOWN = 12;

const completion = new Task({
  region: byId("next-words"),
  after: answer,
  fetch: () => (checked.has_patterns ? call("complete", { query: query(sentenceSoFar()) }) : { words: [] }),
  show: showWords,
  fail: () => fill("next-words"), // the answer gives the reason
});

function showWords({ words }) {
  byId("next-words").hidden = !checked.has_patterns;
  const offer = ([word, text]) => button(word, () => completion.isPending || replaceSentence(text));
  const more = words.length > MOST_SHOWN && span("faint", `and ${words.length - MOST_SHOWN} more`);
  fill("next-words", span("faint", words.length ? "Next:" : "No word can come next."), ...words.slice(0, MOST_SHOWN).map(offer), more);
}

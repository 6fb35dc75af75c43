// The text to parse, and which of its sentences is shown.

import { call } from "./api.js";
import { byId, fill, on } from "./dom.js";
import { check, checked, draft } from "./grammar.js";
import { givenLists } from "./lists.js";
import { recall, remember } from "./project.js";
import { Task } from "./task.js";

const TYPING_PAUSE = 20;
const LISTS_PAUSE = 100;

const box = byId("sentence");
let pieces = []; // each sentence, with the space after it
let failure = null;
let place = 0;
let isOwn = recall("text") !== null;

const startOf = (number) => pieces.slice(0, number).join("").length;
const current = () => Math.max(0, pieces.findLastIndex((_, number) => startOf(number) <= place));

export const split = new Task({
  after: check,
  fetch() {
    if (!isOwn) box.value = checked.examples[0]?.[0] ?? box.value;
    return call("split", { draft: draft(), text: box.value });
  },
  show: (answer) => showPieces(answer.pieces, null),
  fail: (error) => showPieces([], error),
});

function showPieces(found, error) {
  [pieces, failure] = [found, error];
  byId("sentences").hidden = pieces.length < 2;
  fill("sentence-number", `${current() + 1} of ${pieces.length}`);
}

// These two throw the reason why there is nothing to parse.
export function sentence() {
  if (!pieces.length) throw failure ?? new Error("Type a sentence, or pick one of the examples.");
  return pieces[current()];
}

export function query(text = checked.compiles && sentence()) {
  if (!checked.compiles) throw new Error(checked.failure ?? "Mend the grammar's errors to parse again.");
  return { draft: draft(), sentence: text, decider: byId("decider").value, fallback: byId("fallback").checked, ...givenLists() };
}

export const sentenceSoFar = () => pieces[current()] ?? "";

// As if typed, so that Ctrl-Z undoes it.
export function type(text, start = 0, end = box.value.length) {
  box.focus();
  box.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

export const replaceSentence = (text) => type(text, startOf(current()), startOf(current() + 1));

function moveTo(position) {
  const before = current();
  place = position;
  if (current() !== before) split.ask();
}

function move(distance) {
  const number = (current() + distance + pieces.length) % pieces.length;
  box.setSelectionRange(startOf(number), startOf(number));
  box.scrollTop = (box.scrollHeight * startOf(number)) / box.value.length - box.clientHeight / 2;
  moveTo(startOf(number));
}

box.value = recall("text") ?? "";
box.oninput = ({ data }) => {
  isOwn = true;
  place = box.selectionStart - (data?.length ?? 0); // what was pasted opens at its start
  split.ask(TYPING_PAUSE);
  remember("text", box.value);
};
box.onclick = () => moveTo(box.selectionStart);
box.onkeyup = ({ key }) => /^(Arrow|Home|End|Page)/.test(key) && moveTo(box.selectionStart);
byId("previous-sentence").onclick = () => move(-1);
byId("next-sentence").onclick = () => move(1);
byId("decider").onchange = byId("fallback").onchange = () => split.ask();
on("lists", () => split.ask(LISTS_PAUSE));

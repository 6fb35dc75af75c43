// The state of the grammar's tests, and adding the sentence to them.

import { call } from "./api.js";
import { announce, byId, counted, element, fill, link, paragraph, showAlert } from "./dom.js";
import { visit } from "./editor.js";
import { check, checked, draft } from "./grammar.js";
import { query, type } from "./sentence.js";
import { Task } from "./task.js";

const AFTER_THE_ANSWER = 300;

export let corpusFiles = [];

new Task({
  region: byId("tests"),
  after: check,
  delay: AFTER_THE_ANSWER,
  fetch: () => (checked.compiles ? call("tests", { draft: draft() }) : Promise.reject(new Error("not run"))),
  show: showTests,
  fail: ({ message }) => showState("warning", message, []),
});

function showState(className, text, items) {
  Object.assign(byId("tests-state"), { className, textContent: text });
  fill("failures", ...items);
}

function showTests({ files, count, failed, failures }) {
  const items = failures.map(({ file, line, sentence, message, details }) => {
    const parts = [link(`${file}:${line}`, () => visit(file, line), "error"), ` ${message}: `, link(sentence, () => type(sentence))];
    return element("li", {}, ...parts, element("pre", { className: "faint" }, details.join("\n")));
  });
  if (failed > failures.length) items.push(paragraph("faint", "cdpc test shows the others."));
  if (failed) showState("error", `${failed} failed, of ${counted(count, "sentence")}`, items);
  else showState(count ? "good" : "faint", count ? `${counted(count, "sentence")}, all passed` : "none yet", []);
  corpusFiles = files;
  announce("files");
}

async function add(starred) {
  byId("expecting").close();
  const { file, line } = await call("add_test", { query: query(), starred });
  showAlert(`Added to the tests, at ${file}:${line}.`, "good");
  announce("disk");
}

// For a sentence that the rules reject, the user says whether they should.
export const addToTests = (isAccepted) => (isAccepted ? add(false) : byId("expecting").showModal());

byId("expect-rejected").onclick = () => add(true);
byId("expect-accepted").onclick = () => add(false);

// The state of the grammar's net, and the buttons that train it and keep it.

import { call } from "./api.js";
import { byId, fill, showAlert } from "./dom.js";
import { check, checked, draft, grammar } from "./grammar.js";
import { Task } from "./task.js";

const WHILE_RUNNING = 300;
const OTHERWISE = 2000;
const STAGES = {
  compiling: "compiling",
  templates: "learning the rules",
  sentences: "making sentences",
  repairs: "learning repairs",
};

let status = { state: "idle", run: 0 };
let net = null;

const isRunning = () => status.state === "running";

const proof = new Task({
  after: check,
  region: byId("net"),
  fetch: () => (checked.compiles ? call("net", { draft: draft() }) : null),
  show: (answer) => ((net = answer), showNet()),
  fail: () => ((net = null), showNet()),
});

export const training = new Task({
  fetch: () => call("training"),
  show: showStatus,
  fail: () => showStatus({ state: "idle", run: 0 }), // no run outlives the server
  repeat: () => (isRunning() ? WHILE_RUNNING : OTHERWISE),
});

function showStatus(latest) {
  const hasNewNet = latest.state === "done" && (status.state !== "done" || status.run !== latest.run);
  status = latest;
  if (hasNewNet) check.ask();
  showNet();
}

function showNet() {
  const { state, message, done, total } = status;
  const isOwn = status.grammar === grammar;
  const share = done ? ` ${Math.round((100 * done) / total)}%` : "";
  const runs = {
    running: `Training${isOwn ? "" : ` ${status.grammar}`}: ${STAGES[message] ?? message}${share}`,
    stopped: isOwn && "Training stopped",
    failed: isOwn && `Training failed: ${message}`,
  };
  const isSettled = net && !(isOwn && (isRunning() || (state === "done" && proof.isPending)));
  fill("net", isSettled && (net.proved ? "Net proved" : "No net for these rules"));
  byId("net").className = net?.proved ? "good" : "warning";
  fill("training", runs[state]);
  byId("training").className = state === "failed" ? "error" : "";
  byId("progress").hidden = !isRunning();
  if (done) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
  fill("train", isRunning() ? "Stop" : "Retrain");
  byId("train").disabled = !isRunning() && !net;
  byId("repairs").disabled = isRunning();
  byId("save-net").hidden = !net?.unsaved;
}

// Asking afresh drops any status that was on its way.
byId("train").onclick = () => {
  const fields = { draft: draft(), repairs: byId("repairs").checked };
  return (isRunning() ? call("stop_training") : call("train", fields)).then(showStatus).finally(() => training.ask());
};

byId("save-net").onclick = async () => {
  const { folder } = await call("save_net", { draft: draft() });
  showAlert(`The compiled grammar and its net are in ${folder}.`, "good");
  check.ask();
};

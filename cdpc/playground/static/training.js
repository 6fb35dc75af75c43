// The retrain button and its progress.

import { call } from "./api.js";
import { byId, showAlert } from "./dom.js";

const POLL_MILLISECONDS = 300;
const STAGES = {
  compiling: "Starting…",
  templates: "Learning the rules…",
  sentences: "Making sentences…",
  repairs: "Learning repairs…",
};

export function setUpTraining(draft, onTrained) {
  let isRunning = false;

  async function follow(status) {
    for (; status.state === "running"; status = await call("training")) {
      show(status);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
    const wasRunning = isRunning;
    show(status);
    if (wasRunning && status.state === "failed") showAlert(`Training failed: ${status.message}`);
    if (wasRunning && status.state === "done") onTrained();
  }

  function show({ state, message, done, total }) {
    isRunning = state === "running";
    byId("train").textContent = isRunning ? "Stop" : "Retrain";
    byId("training").textContent = isRunning ? (STAGES[message] ?? message) : "";
    byId("repairs").disabled = isRunning;
    byId("progress").hidden = !isRunning;
    if (done) byId("progress").value = done / total;
    else byId("progress").removeAttribute("value");
  }

  byId("train").onclick = async () => {
    if (isRunning) await call("stop_training");
    else await follow(await call("train", { draft: draft(), repairs: byId("repairs").checked }));
  };
  call("training").then(follow);
}

// Talking to the server.

export async function call(name, fields = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  }).catch(() => {
    throw new Error("The server does not answer. Is cdpc serve still running?");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

// Returns a function that runs `task` after a pause, and never twice at once, so that typing
// cannot pile up requests. The task is given a test of whether it is still the latest.
export function latestOnly(task) {
  let asked = 0;
  let timer;
  let running = Promise.resolve();
  return (pause = 0) => {
    const turn = ++asked;
    const isLatest = () => turn === asked;
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = running.then(() => isLatest() && task(isLatest)).catch(reportError);
    }, pause);
  };
}

// Talking to the server.

import { announce } from "./dom.js";

export async function call(name, fields = {}) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  }).catch(() => {
    announce("offline");
    throw new Error("The server does not answer. Is cdpc serve still running?");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

// The project as it was when the page loaded, and what this tab remembers about it.

import { call } from "./api.js";

export const start = await call("watch", { names: [] });

export const keyFor = (name) => `cdpc ${name} ${start.project}`;

export const recall = (name) => sessionStorage.getItem(keyFor(name));

export const remember = (name, value) => sessionStorage.setItem(keyFor(name), value);

export const hasRules = (name) => /\.cdpg$/i.test(name);

export const isContextFree = (name) => /\.(p?cfg|gr)$/i.test(name);

export const isBundled = (name) => name.startsWith("bundled:");

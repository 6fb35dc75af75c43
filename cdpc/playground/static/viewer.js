// A picture that can be fitted, zoomed and panned.

import { button, element } from "./dom.js";

const READABLE = 0.75;
const [SMALLEST, LARGEST, FACTOR] = [0.1, 4, 1.25];

// The server has escaped the words, and the content security policy would let no script run.
export const parseSvg = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

// The groups of a tree's picture, in the order of its brackets.
export const nodesOf = (image) => [...image.querySelectorAll(".nodes > g")];

export class Viewer {
  image = null;
  #zoom = null; // a scale or "fit"; by default it fits as far as the text stays readable
  #pane = element("div", { className: "pane", tabIndex: 0, role: "img" });

  constructor(container) {
    const actions = { "-": () => this.#zoomBy(1 / FACTOR), "+": () => this.#zoomBy(FACTOR), 0: () => this.#set("fit") };
    const tools = element(
      "div",
      { className: "zoom" },
      button("−", actions["-"], { title: "Zoom out (-)", ariaLabel: "Zoom out" }),
      button("+", actions["+"], { title: "Zoom in (+)", ariaLabel: "Zoom in" }),
      button("Fit", actions[0], { title: "Show all of it (0)" }),
    );
    container.classList.add("viewer");
    container.append(tools, this.#pane);
    this.#pane.onkeydown = ({ key, ctrlKey, metaKey }) => ctrlKey || metaKey || actions[key === "=" ? "+" : key]?.();
    this.#pane.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoomBy(event.deltaY < 0 ? FACTOR : 1 / FACTOR);
    };
    this.#pane.onpointermove = (event) => {
      if (event.buttons !== 1 || event.pointerType !== "mouse") return;
      this.#pane.setPointerCapture(event.pointerId);
      this.#pane.scrollBy(-event.movementX, -event.movementY);
    };
    new ResizeObserver(() => this.#layOut()).observe(container);
  }

  show(image, description = "") {
    this.image = image;
    this.#pane.parentNode.classList.toggle("empty", !image);
    this.#pane.ariaLabel = description;
    this.#pane.replaceChildren(...(image ? [image] : []));
    this.#layOut();
  }

  // Scrolls a part of the picture to the middle.
  centre(part) {
    const [inner, outer] = [part.getBoundingClientRect(), this.#pane.getBoundingClientRect()];
    this.#pane.scrollBy(inner.x - outer.x - (outer.width - inner.width) / 2, inner.y - outer.y - (outer.height - inner.height) / 2);
  }

  get #scale() {
    if (typeof this.#zoom === "number") return this.#zoom;
    const { width, height } = this.image.viewBox.baseVal;
    const fit = Math.min(1.1, (this.#pane.offsetWidth - 2) / width, (this.#pane.offsetHeight - 2) / height);
    return this.#zoom === "fit" ? fit : Math.max(fit, READABLE);
  }

  #layOut() {
    if (this.image) this.image.style.width = `${this.#scale * this.image.viewBox.baseVal.width}px`;
  }

  #zoomBy(factor) {
    if (this.image) this.#set(Math.min(LARGEST, Math.max(SMALLEST, this.#scale * factor)));
  }

  // The point in the middle stays there.
  #set(zoom) {
    const pane = this.#pane;
    const x = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const y = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    this.#zoom = zoom;
    this.#layOut();
    pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
  }
}

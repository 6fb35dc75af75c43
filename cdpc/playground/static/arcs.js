// Dependencies, drawn as an arc from each head to its word.

const [MARGIN, GAP, LEVEL, LETTER, SMALL_LETTER] = [14, 18, 22, 8, 6.5];

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Each arc passes over all shorter ones that share some of its stretch.
function levelled(heads) {
  const all = heads.map((head, word) => ({ head, word, left: Math.min(head, word), right: Math.max(head, word) }));
  const placed = [];
  for (const arc of all.filter(({ head }) => head >= 0).sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const under = placed.filter(({ left, right }) => left < arc.right && arc.left < right);
    placed.push({ ...arc, level: 1 + Math.max(0, ...under.map(({ level }) => level)) });
  }
  return placed;
}

export function arcs(tokens, { heads, relations, upos, lemmas }) {
  let width = MARGIN;
  const middles = tokens.map((token, n) => {
    const small = Math.max(relations[n].length + 2, upos[n].length, lemmas?.[n].length ?? 0);
    const room = Math.max(LETTER * token.length, SMALL_LETTER * small) + GAP;
    return (width += room) - room / 2;
  });
  const placed = levelled(heads);
  const top = 1 + Math.max(0, ...placed.map(({ level }) => level));
  const base = MARGIN + LEVEL * top + 10;

  function arrow(word, path, x, y) {
    const tip = shape("path", { class: "tip", d: `M${middles[word]} ${base}l-4 -7h8z` });
    const title = shape("title", {}, `${relations[word]}: ${tokens[heads[word]] ?? ""} → ${tokens[word]}`);
    return shape("g", { class: "arc" }, title, shape("path", { d: path }), tip, shape("text", { x, y }, relations[word]));
  }

  const arrows = placed.map(({ head, word, level }) => {
    const side = Math.sign(word - head);
    const [from, to, y] = [middles[head] + side * Math.max(4, 14 - 2 * level), middles[word], base - 4 - LEVEL * level];
    const path = `M${from} ${base}V${y + 8}q0 -8 ${8 * side} -8H${to - 8 * side}q${8 * side} 0 ${8 * side} 8V${base - 6}`;
    return arrow(word, path, (from + to) / 2, y - 3);
  });
  const root = heads.indexOf(-1);
  const words = tokens.map((token, n) => {
    const line = (text, y, name) => shape("text", { x: middles[n], y: base + y, class: name }, text);
    const lines = [line(token, 17, "token"), line(upos[n], 34, "faint"), line(lemmas?.[n] ?? "", 49, "faint lemma")];
    return shape("g", {}, ...lines);
  });
  const rootArrow = arrow(root, `M${middles[root]} ${MARGIN + 8}V${base - 6}`, middles[root], MARGIN + 4);
  return shape("svg", { class: "arcs", viewBox: `0 0 ${width + MARGIN} ${base + 60}` }, ...arrows, rootArrow, ...words);
}

// The nodes around one node, a row of buttons for each depth. It stays readable however large the tree is.
const MOST_IN_A_ROW = 30;

function inspect(levels, moment, node, select) {
  const hadFocus = levels.contains(document.activeElement);
  const line = moment.lineTo(node);
  const parents = [-1, ...line].slice(moment.search.kind === "game" ? -12 : -3);
  const rows = parents.map((parent) => {
    const children = moment.childrenOf(parent);
    const onLine = children.findIndex((child) => line.includes(child));
    const start = Math.max(0, onLine - MOST_IN_A_ROW / 2);
    const buttons = children.slice(start, start + MOST_IN_A_ROW).map((child) => {
      const button = nodeButton(moment, child, select);
      button.classList.toggle("above", line.includes(child));
      if (child === node) button.setAttribute("aria-current", "true");
      return button;
    });
    const depth = element("span", {}, `depth ${moment.search.depths[children[0]]}`);
    const more = children.length - buttons.length;
    const rest = more ? [element("span", {}, `and ${count(more)} more`)] : [];
    return buttons.length ? element("div", { className: "level" }, depth, ...buttons, ...rest) : "";
  });
  levels.replaceChildren(...rows);
  for (const button of levels.querySelectorAll(".above")) {
    button.parentNode.scrollLeft = button.offsetLeft + button.offsetWidth + 8 - button.parentNode.clientWidth;
  }
  if (hadFocus) levels.querySelector("[aria-current]")?.focus({ preventScroll: true });
}

function nodeButton(moment, node, select) {
  const { action, player, ...facts } = moment.factsOf(node);
  const label = !data.places && moment.search.kind !== "model" && data.labels[moment.stateOf(node)];
  const [name = "start", by] = [...new Set([label, action].filter(Boolean))];
  const texts = [by && `action ${by}`, ...listed(facts)].filter(Boolean);
  const lines = moment.search.kind === "game" ? texts : [dotted(texts)];
  const properties = { title: moment.describe(node), onclick: () => select(node) };
  const button = element(
    "button",
    properties,
    element("strong", {}, name),
    ...lines.map((l) => element("span", {}, l)),
  );
  button.style.setProperty("--tone", `var(--${TONES[moment.toneOf(node)]})`);
  return button;
}

// The node that a key leads to from this one; null for Escape, and undefined for a key that means nothing here.
function nodeAfterKey(moment, node, { key, shiftKey }) {
  if (node === null) return undefined;
  if (key === "Escape") return null;
  if (key === "ArrowUp") return moment.lineTo(node).at(-2) ?? node;
  if (key === "ArrowDown") return moment.childrenOf(node)[0] ?? node;
  const side = shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!side) return undefined;
  const level = moment.levelOf(node);
  return level[level.indexOf(node) + side] ?? node;
}

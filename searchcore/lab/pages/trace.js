"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const [GENERATE, EXPAND, PRUNE, BACKTRACK, GOAL] = [0, 1, 2, 3, 4];
const TONES = ["open", "closed", "pruned", "undone", "path"]; // a node's colour after each kind of event
const WORDS = {
  frontier: ["Generate", "Expand", "Prune", "Backtrack", "Goal"],
  tree: ["Place", "Check: it fits, so go deeper", "Check: it fails, so prune its subtree", "Undo", "Solution"],
};
const $ = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
let colours = {};

function readColours() {
  const style = getComputedStyle(document.documentElement);
  const names = [...TONES, "wall", "current", "ink", "dim", "line", "card", "page"];
  colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue("--" + name)]));
}

// Clears a canvas, and gives a pen that draws in CSS pixels.
function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  return { pen, width, height };
}

function stroke(pen, points, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function dot(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

// ---- The board

const board = (data.board ?? []).map((row) => [...row]);
const extent = [board.length, board.reduce((most, row) => Math.max(most, row.length), 1)];
for (const changes of data.changes ?? []) {
  for (let i = 0; i < changes.length; i += 3) {
    for (const axis of [0, 1]) extent[axis] = Math.max(extent[axis], changes[i + axis] + 1);
  }
}
const isBlank = (cell) => !cell || cell === "." || cell === " ";
const isPiece = (cell) => !isBlank(cell) && cell !== "x";

function cellsOf(state) {
  const cells = Array.from({ length: extent[0] }, (_, r) => [...(board[r] ?? [])]);
  const changes = data.changes[state] ?? [];
  for (let i = 0; i < changes.length; i += 3) cells[changes[i]][changes[i + 1]] = changes[i + 2];
  return cells;
}

// `toneOf(row, column)` names a cell's colour, if it has one. Gives the pen, the cell size and the centres.
function drawCells(canvas, cells, toneOf) {
  const { pen, width, height } = penFor(canvas);
  const fit = Math.min(width / extent[1], height / extent[0], 96);
  const size = fit > 4 ? Math.floor(fit) : fit;
  const [left, top] = [(width - size * extent[1]) >> 1, (height - size * extent[0]) >> 1];
  const gap = size >= 8 ? 1 : 0;
  pen.fillStyle = gap ? colours.line : colours.page;
  pen.fillRect(left, top, size * extent[1], size * extent[0]);
  for (let r = 0; r < extent[0]; r++) {
    for (let c = 0; c < extent[1]; c++) {
      const [cell, x, y] = [cells[r][c], left + c * size, top + r * size];
      const tone = cell === "#" ? "wall" : toneOf(r, c);
      if (!tone && !gap) continue;
      const inset = tone === "wall" ? 0 : gap;
      pen.fillStyle = colours[tone ?? "page"];
      pen.fillRect(x + inset, y + inset, size - inset, size - inset);
      if (size < 9 || tone === "wall" || isBlank(cell)) continue;
      pen.fillStyle = cell === "x" ? colours.undone : colours.ink;
      pen.font = `${Math.round(size * (cell.length > 1 ? 0.46 : 0.62))}px system-ui, sans-serif`;
      pen.fillText(cell === "x" ? "\u00d7" : cell, x + size / 2, y + size * 0.54, size * 0.9);
    }
  }
  return { pen, size, centre: ([r, c]) => [left + (c + 0.5) * size, top + (r + 0.5) * size] };
}

// ---- One engine's search

class Pane {
  constructor(trace) {
    Object.assign(this, trace);
    this.length = trace.events.length / 3;
    // A frontier's step is one expansion with all that it generates; any other step is one event.
    this.stops = [0];
    for (let i = 1; i <= this.length; i++) {
      const next = trace.events[3 * i];
      if (!trace.frontier || i === this.length || next === EXPAND || next === GOAL) this.stops.push(i);
    }
    this.depths = [];
    for (const parent of trace.parents) this.depths.push(parent < 0 ? 0 : this.depths[parent] + 1);
    const element = $("pane").content.firstElementChild.cloneNode(true);
    this.part = (name) => element.querySelector(name);
    this.part("h2").textContent = trace.engine;
    this.part(".board").hidden = !data.board;
    this.part(".tree").hidden = Boolean(data.places);
    this.part(".tree").addEventListener("mousemove", (event) => this.hover(event));
    $("panes").append(element);
  }

  // Each node's latest event and state after so many steps, and the event that the last step began with.
  replay(step) {
    const at = Math.min(step, this.stops.length - 1);
    const view = { kinds: [], states: [], totals: [0, 0, 0, 0, 0], done: at === this.stops.length - 1 };
    for (let i = 0; i < this.stops[at]; i++) {
      const [kind, node, state] = [this.events[3 * i], this.events[3 * i + 1], this.events[3 * i + 2]];
      view.kinds[node] = kind;
      view.states[node] = state;
      view.totals[kind]++;
      if (i === this.stops[at - 1]) Object.assign(view, { kind, node, state });
    }
    view.line = [];
    for (let node = view.node ?? -1; node >= 0; node = this.parents[node]) view.line.push(node);
    return view;
  }

  show(step) {
    const view = (this.view = this.replay(step));
    const waiting = view.kinds.filter((kind) => kind === GENERATE).length;
    const counts = this.frontier
      ? { expanded: view.totals[EXPAND], frontier: waiting }
      : { placed: view.totals[GENERATE], pruned: view.totals[PRUNE], undone: view.totals[BACKTRACK] };
    if (!this.frontier && view.totals[GOAL] > 1) counts.solutions = view.totals[GOAL];
    const texts = Object.entries(counts).map(([name, n]) => `${name} ${count(n)}`);
    this.part(".counts").textContent = texts.join(" \u00b7 ");
    this.part(".caption").textContent = this.caption(view);
    this.part(".outcome").textContent = view.done ? this.outcome : "";
    if (data.places) return this.drawMap(view);
    if (data.board) this.drawState(view);
    this.drawTree(view);
  }

  caption({ kind, node, state }) {
    if (node === undefined) return "Ready.";
    const words = WORDS[this.frontier ? "frontier" : "tree"][kind];
    return `${words} (depth ${this.depths[node]})${data.labels[state] ? ": " + data.labels[state] : ""}`;
  }

  drawMap(view) {
    const tones = new Map();
    view.kinds.forEach((kind, node) => {
      const [r, c] = data.places[view.states[node]];
      if (tones.get(r * extent[1] + c) !== "closed") tones.set(r * extent[1] + c, TONES[kind]);
    });
    const canvas = this.part(".board");
    const tall = (canvas.clientWidth * extent[0]) / extent[1];
    canvas.style.height = `${Math.max(120, Math.min(tall, 520, 96 * extent[0]))}px`;
    const { pen, size, centre } = drawCells(canvas, board, (r, c) => tones.get(r * extent[1] + c));
    const solved = view.done && this.path.length > 0;
    const route = solved ? this.path : view.line.map((node) => view.states[node]);
    const points = route.map((state) => centre(data.places[state]));
    pen.globalAlpha = 0.85;
    stroke(pen, points, colours[solved ? "path" : "current"], Math.max(2, size * (solved ? 0.24 : 0.13)));
    if (points.length && !solved) dot(pen, points[0], Math.max(3, size * 0.3), colours.current);
  }

  // The pieces that this step placed, or took back, are coloured.
  drawState({ kind, node, state, states }) {
    const parent = this.parents[node] ?? -1;
    const after = cellsOf(state ?? this.events[2]);
    const before = parent < 0 ? after : cellsOf(states[parent]);
    const toneOf = (r, c) => (after[r][c] !== before[r][c] && isPiece(after[r][c]) ? TONES[kind] : undefined);
    drawCells(this.part(".board"), kind === BACKTRACK ? before : after, toneOf);
  }

  // Each node's point: the leaves so far are spread evenly, and a parent is centred over its children.
  layOut(size, width, height) {
    const leaves = new Array(size).fill(0);
    let [total, deepest] = [0, 1];
    for (let node = size - 1; node >= 0; node--) {
      leaves[node] ||= 1;
      if (this.parents[node] < 0) total += leaves[node];
      else leaves[this.parents[node]] += leaves[node];
      deepest = Math.max(deepest, this.depths[node]);
    }
    const [across, down] = [Math.min(150, (width - 16) / total), Math.min(70, (height - 56) / deepest)];
    const free = new Map([[-1, (width - across * total) / 2]]);
    const points = leaves.map((span, node) => {
      const left = free.get(this.parents[node]);
      free.set(this.parents[node], left + span * across).set(node, left);
      return [left + (span * across) / 2, 14 + this.depths[node] * down];
    });
    return { points, across, down, leaves };
  }

  drawTree({ kinds, states, line, kind }) {
    const { pen, width, height } = penFor(this.part(".tree"));
    const { points, across, down, leaves } = this.layOut(kinds.length, width, height);
    const radius = Math.max(1.5, Math.min(6, across * 0.36, down * 0.3));
    this.points = points;
    points.forEach((point, node) => {
      if (this.parents[node] >= 0) stroke(pen, [points[this.parents[node]], point], colours.undone, 0.8);
    });
    const lineColour = colours[kind === GOAL ? "path" : "current"];
    stroke(pen, line.map((node) => points[node]), lineColour, 2.5);
    points.forEach(([x, y], node) => {
      if (kinds[node] === PRUNE) {
        const [half, drop] = [Math.max(1, Math.min(16, across * 0.48)), Math.min(36, Math.max(12, down * 0.8))];
        Object.assign(pen, { globalAlpha: 0.3, fillStyle: colours.pruned });
        pen.fill(new Path2D(`M${x} ${y}l${half} ${drop}h${-2 * half}z`));
        pen.globalAlpha = 1;
      }
      dot(pen, [x, y], radius, colours[TONES[kinds[node]]]);
    });
    if (line.length) {
      dot(pen, points[line[0]], radius + 4, lineColour);
      dot(pen, points[line[0]], radius + 1.5, colours[TONES[kind]]);
    }
    Object.assign(pen, { font: "11px system-ui, sans-serif", strokeStyle: colours.card, lineWidth: 3 });
    pen.fillStyle = colours.ink;
    points.forEach(([x, y], node) => {
      const label = data.labels[states[node]];
      if (down < 28 || pen.measureText(label).width > leaves[node] * across - 4) return;
      pen.strokeText(label, x, y + radius + 11);
      pen.fillText(label, x, y + radius + 11);
    });
  }

  hover({ offsetX, offsetY, target }) {
    const node = this.points.findIndex(([x, y]) => Math.hypot(x - offsetX, y - offsetY) < 7);
    target.title = node < 0 ? "" : data.labels[this.view.states[node]];
  }
}

// ---- The player

const panes = data.panes.map((trace) => new Pane(trace));
const steps = Math.max(...panes.map((pane) => pane.stops.length - 1));
let [step, timer] = [0, null];

function show(wanted) {
  step = Math.max(0, Math.min(steps, wanted));
  $("position").value = step;
  $("counter").textContent = `step ${count(step)} of ${count(steps)}`;
  for (const pane of panes) pane.show(step);
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function play() {
  pause();
  if (step === steps) show(0);
  const stride = Math.ceil($("speed").value / 30);
  $("play").textContent = "Pause";
  timer = setInterval(() => {
    show(step + stride);
    if (step === steps) pause();
  }, (1000 * stride) / $("speed").value);
}

function jump(wanted) {
  pause();
  show(wanted);
}

const actions = {
  first: () => jump(0),
  back: () => jump(step - 1),
  play: () => (timer === null ? play() : pause()),
  step: () => jump(step + 1),
  last: () => jump(steps),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "step", End: "last" };
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const taken = event.target.tagName === "SELECT" || event.altKey || event.ctrlKey || event.metaKey;
  if (taken || !(event.key in keys)) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
$("position").max = steps;
$("position").addEventListener("input", () => jump(Number($("position").value)));
$("speed").addEventListener("change", () => timer !== null && play());
addEventListener("resize", () => show(step));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  readColours();
  show(step);
});

const legend = panes.every((pane) => pane.frontier)
  ? { open: "frontier", closed: "expanded", pruned: "pruned", current: "path to this state", path: "solution" }
  : { open: "placed", closed: "fits", pruned: "pruned, with its subtree", undone: "undone", path: "solution" };
for (const [tone, text] of Object.entries(legend)) {
  const [item, swatch] = [document.createElement("span"), document.createElement("i")];
  swatch.style.background = `var(--${tone})`;
  item.append(swatch, text);
  $("legend").append(item);
}
readColours();
show(Number(/step=(\d+)/.exec(location.hash)?.[1] ?? 0));

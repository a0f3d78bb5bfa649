// The whole search tree of the current pass. Gives each node's point.
function drawTree(canvas, moment, node, solution) {
  const { pen, width, height } = penFor(canvas);
  const { points, room, across, down } = layOut(moment, width, height);
  const { parents, kind } = moment.search;
  const edges = (nodes) =>
    nodes.filter((n) => points.has(parents[n])).map((n) => [points.get(parents[n]), points.get(n)]);
  const radius = Math.max(1, Math.min(6, across * 0.36, down * 0.3));
  stroke(pen, edges([...points.keys()]), colours.undone, across < 1 ? 0.4 : 0.8);
  for (const [n, point] of points) {
    if (moment.toneOf(n) === PRUNED) drawLostSubtree(pen, point, across, down, kind === "game");
    dot(pen, point, radius, colours[TONES[moment.toneOf(n)]]);
  }
  stroke(
    pen,
    edges(moment.lineTo(node)),
    colours[node !== null && moment.toneOf(node) === GOAL ? "path" : "current"],
    2,
  );
  stroke(pen, edges(solution), colours.path, 3);
  if (points.has(node)) {
    dot(pen, points.get(node), Math.max(6, radius + 4), colours.current);
    dot(pen, points.get(node), Math.max(3.5, radius + 1.5), colours[TONES[moment.toneOf(node)]]);
  }
  Object.assign(pen, { strokeStyle: colours.card, lineWidth: 3, fillStyle: colours.ink });
  for (const [n, [x, y]] of points) {
    const span = solution.includes(n) && kind === "frontier" ? Math.max(80, room.get(n)) : room.get(n);
    if (span < 10) continue;
    labelsOf(moment, n).forEach((label, line) => {
      if (!label || down < 26 + 13 * line || pen.measureText(label).width > span - 3) return;
      pen.strokeText(label, x, y + radius + 10 + 13 * line);
      pen.fillText(label, x, y + radius + 10 + 13 * line);
    });
  }
  return points;
}

function labelsOf(moment, node) {
  const { action, value, window } = moment.factsOf(node);
  if (moment.search.kind === "game") return [value, window].filter(Boolean);
  return [(moment.search.kind !== "model" && data.labels[moment.stateOf(node)]) || action];
}

// A wedge for what was never searched: all below a pruned node, or the later moves of a game's position.
function drawLostSubtree(pen, [x, y], across, down, toTheRight) {
  const [half, drop] = [Math.max(1, Math.min(16, across * 0.48)), Math.min(36, Math.max(8, down * 0.8))];
  Object.assign(pen, { globalAlpha: 0.35, fillStyle: colours.pruned });
  pen.fill(new Path2D(`M${x} ${y}l${toTheRight ? 3 * half : half} ${drop}h${-2 * half}z`));
  pen.globalAlpha = 1;
}

// The leaves are spread evenly, and a parent is centred over its children. `room` is each node's width.
function layOut({ search: { parents, depths }, first, size }, width, height) {
  const leaves = new Array(size).fill(0);
  let [total, deepest] = [0, 1];
  for (let node = size - 1; node >= first; node--) {
    leaves[node] ||= 1;
    if (parents[node] < 0) total += leaves[node];
    else leaves[parents[node]] += leaves[node];
    deepest = Math.max(deepest, depths[node]);
  }
  const [across, down] = [Math.min(150, (width - 20) / total), Math.min(70, (height - 56) / deepest)];
  const free = new Map([[-1, (width - across * total) / 2]]);
  const [points, room] = [new Map(), new Map()];
  for (let node = first; node < size; node++) {
    const [left, span] = [free.get(parents[node]), leaves[node] * across];
    free.set(parents[node], left + span).set(node, left);
    points.set(node, [left + span / 2, 14 + depths[node] * down]);
    room.set(node, span);
  }
  return { points, room, across, down };
}

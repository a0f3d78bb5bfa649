// Grids of cells: one state's picture, or a map with the frontier and a route on it.
const board = (data.board ?? []).map((row) => [...row]);
const extent = [board.length, board.reduce((most, row) => Math.max(most, row.length), 1)];
const signs = new Set(board.flat());
for (const changes of data.changes ?? []) {
  for (let i = 0; i < changes.length; i += 3) {
    for (const axis of [0, 1]) extent[axis] = Math.max(extent[axis], changes[i + axis] + 1);
    signs.add(changes[i + 2]);
  }
}
// "x" rules a cell out, unless the pictures have other small letters, among which it is a letter too.
const xIsCross = ![...signs].some((sign) => sign !== "x" && /^\p{Ll}$/u.test(sign));
const isCross = (cell) => cell === "\u00d7" || (cell === "x" && xIsCross);
const isBlank = (cell) => !cell || cell === "." || cell === " ";
const isPiece = (cell) => !isBlank(cell) && !isCross(cell);
const isWall = ([r, c]) => board[r]?.[c] === "#";
const placeKey = ([r, c]) => r * extent[1] + c;

function cellsOf(state) {
  const cells = Array.from({ length: extent[0] }, (_, r) => [...(board[r] ?? [])]);
  const changes = data.changes[state] ?? [];
  for (let i = 0; i < changes.length; i += 3) cells[changes[i]][changes[i + 1]] = changes[i + 2];
  return cells;
}

// `toneOf(row, column)` names a cell's colour, if it has one. Gives the pen, the cell size and the corners.
function drawCells(canvas, cells, toneOf) {
  const tall = Math.min((canvas.clientWidth * extent[0]) / extent[1], 96 * extent[0]);
  if (data.places || canvas.clientWidth === canvas.parentNode.clientWidth) {
    canvas.style.height = `${Math.max(100, Math.min(tall, data.places ? 520 : 340))}px`;
  } else canvas.style.height = "";
  const { pen, width, height } = penFor(canvas);
  const fit = Math.min((width - 4) / extent[1], (height - 4) / extent[0], 96);
  const size = fit > 4 ? Math.floor(fit) : fit;
  const [left, top] = [(width - size * extent[1]) >> 1, (height - size * extent[0]) >> 1];
  const gap = size >= 8 ? 1 : 0;
  const fill = (tone, x, y, side) => {
    pen.fillStyle = colours[tone];
    pen.fillRect(x, y, side, side);
  };
  pen.fillStyle = gap ? colours.line : colours.page;
  pen.fillRect(left, top, size * extent[1] + gap, size * extent[0] + gap);
  for (let r = 0; r < extent[0]; r++) {
    for (let c = 0; c < extent[1]; c++) {
      const [cell, tone, x, y] = [cells[r][c], toneOf(r, c), left + c * size, top + r * size];
      if (tone || gap) fill(tone ?? "page", x + gap, y + gap, size - gap);
      const margin = tone ? size * 0.18 : 0;
      if (cell === "#") fill("wall", x + margin, y + margin, size - 2 * margin);
      if (size < 9 || cell === "#" || isBlank(cell)) continue;
      pen.fillStyle = isCross(cell) ? colours.undone : colours.ink;
      const height = Math.round(size * (cell.length > 1 ? 0.46 : 0.62));
      pen.font = `${tone === "given" ? "bold " : ""}${height}px system-ui, sans-serif`;
      pen.fillText(isCross(cell) ? "\u00d7" : cell, x + size / 2, y + size * 0.55, size * 0.9);
    }
  }
  return { pen, size, corner: (r, c) => [left + c * size, top + r * size] };
}

// The pieces that `state` has and `before` lacks get the tone. With `undone`, it is `before` that is shown.
function drawChange(canvas, state, before, tone, undone = false) {
  const [now, then] = [cellsOf(state), cellsOf(before ?? state)];
  drawCells(canvas, undone ? then : now, (r, c) =>
    now[r][c] !== then[r][c] && isPiece(now[r][c]) ? tone : undefined,
  );
}

// The corners of a move between two places. A long one on a walled map, such as a jump between jump points,
// runs diagonally and then straight, if that way is open.
function way(from, to) {
  const [rows, columns] = [to[0] - from[0], to[1] - from[1]];
  const along = (start, offset, steps) => start + Math.sign(offset) * Math.min(steps, Math.abs(offset));
  const at = (steps) => [along(from[0], rows, steps), along(from[1], columns, steps)];
  const [diagonal, length] = [Math.abs(rows), Math.abs(columns)].sort((a, b) => a - b);
  const isOpen = signs.has("#") && !Array.from({ length }, (_, steps) => at(steps)).some(isWall);
  return isOpen ? [from, at(diagonal), to] : [from, to];
}

// `route` is a list of states. Gives the centre of each node's cell, keeping the latest node of each.
function drawMap(canvas, moment, route, solved) {
  const nodes = new Map();
  for (let node = moment.first; node < moment.size; node++) {
    const key = placeKey(data.places[moment.stateOf(node)]);
    const [tone, known] = [moment.toneOf(node), nodes.has(key) ? moment.toneOf(nodes.get(key)) : UNDONE];
    const outranks =
      tone === CLOSED || tone === GOAL || known === UNDONE || (known === PRUNED && tone === OPEN);
    if (outranks) nodes.set(key, node);
  }
  const toneOf = (...place) =>
    nodes.has(placeKey(place)) ? TONES[moment.toneOf(nodes.get(placeKey(place)))] : undefined;
  const { pen, size, corner } = drawCells(canvas, board, toneOf);
  const centre = ([r, c]) => corner(r + 0.5, c + 0.5);
  const places = route.map((state) => data.places[state]);
  const colour = colours[solved ? "path" : "current"];
  const lines = places.slice(1).map((place, i) => way(places[i], place).map(centre));
  const thickness = Math.max(2, size * (solved ? 0.22 : 0.13));
  stroke(pen, lines, colours.card, thickness + 2);
  stroke(pen, lines, colour, thickness);
  if (places.length) dot(pen, centre(places.at(-1)), Math.max(3, size * 0.3), colour);
  return new Map([...nodes.values()].map((node) => [node, centre(data.places[moment.stateOf(node)])]));
}

// An image can run no script and fetch nothing, whatever the drawing holds.
function drawImage(frame, state) {
  if (!frame.firstChild) frame.append(element("img", { alt: "The state" }));
  frame.firstChild.src = "data:image/svg+xml," + encodeURIComponent(data.images[state]);
}

// A constraint model at one mark: its board and its variables, coloured by where each value came from.
const ORIGIN_TONES = { given: "given", deduced: "closed", guessed: "open" };

// A note holds only what changed since its base, so the latest word on each variable and cell counts.
function knowledgeAt(search, mark) {
  const [variables, cells] = [new Map(), new Map()];
  for (let at = mark ?? -1; at >= 0; at = search.noteOf(at).base) {
    const note = search.noteOf(at);
    for (const [variable, ...now] of note.variables)
      if (!variables.has(variable)) variables.set(variable, now);
    for (const [r, c, origin] of note.cells)
      if (!cells.has(placeKey([r, c]))) cells.set(placeKey([r, c]), origin);
  }
  const failed = (mark !== null && search.noteOf(mark).failed) || { variables: [], cells: [] };
  return { variables, cells, failed };
}

function drawModel(canvas, model, state, { cells, failed }) {
  const isGiven = (r, c) => isPiece(board[r]?.[c]) && !isWall([r, c]);
  const toneOf = (r, c) => ORIGIN_TONES[cells.get(placeKey([r, c])) ?? (isGiven(r, c) && "given")];
  const { pen, size, corner } = drawCells(canvas, cellsOf(state), toneOf);
  Object.assign(pen, { strokeStyle: colours.ink, lineWidth: 2 });
  for (const [r, c, height, width] of model.boxes)
    pen.strokeRect(...corner(r, c), width * size, height * size);
  Object.assign(pen, { strokeStyle: colours.pruned, lineWidth: Math.min(4, size / 5) });
  for (const [r, c] of failed.cells) pen.strokeRect(...corner(r + 0.07, c + 0.07), size * 0.88, size * 0.88);
}

function listVariables(panel, model, { variables, failed }) {
  const shown = model.variables.length < model.size ? `the first ${count(model.variables.length)} of ` : "";
  panel.firstChild.textContent = `Variables and their domains (${shown}${count(model.size)})`;
  if (!panel.open) return;
  const blamed = new Set(failed.variables);
  const items = model.variables.map(([name, ...first], variable) => {
    const [domain, origin] = variables.get(variable) ?? first;
    const className = origin + (blamed.has(variable) ? " failed" : "");
    return element(
      "span",
      { className, title: className.trim() },
      `${name} ${origin && domain !== "{}" ? "=" : "\u2208"} ${domain}`,
    );
  });
  panel.lastChild.replaceChildren(...items);
}

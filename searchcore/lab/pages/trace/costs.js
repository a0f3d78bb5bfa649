// A local search's cost and best cost against the moves tried, in colour as far as `node`.
// Gives a function from a pointer's event to the nearest node.
function drawCosts(canvas, costs, node) {
  const { pen, width, height } = penFor(canvas);
  const values = costs.flatMap(([, cost, best]) => [cost, best]).filter((value) => value !== null);
  if (!values.length) return () => 0;
  const [low, high, last] = [Math.min(...values), Math.max(...values), costs.at(-1)[0] || 1];
  const levels = ticks(low, high, 8).filter((level) => level % 1 === 0 || !values.every(Number.isInteger));
  const left = 10 + Math.max(...levels.map((level) => pen.measureText(tickText(level)).width));
  const x = (moves) => left + ((width - left - 24) * moves) / last;
  const y = (cost) => height - 42 - (height - 54) * (high > low ? (cost - low) / (high - low) : 0.5);
  stroke(
    pen,
    levels.map((level) => [
      [left, y(level)],
      [width, y(level)],
    ]),
    colours.line,
    1,
  );
  pen.fillStyle = colours.dim;
  for (const moves of ticks(0, last, width < 500 ? 3 : 5))
    pen.fillText(tickText(moves), x(moves), height - 26);
  pen.fillText("moves tried", (left + width) / 2, height - 8);
  pen.textAlign = "right";
  for (const level of levels) pen.fillText(tickText(level), left - 6, y(level));

  const curve = (column, end) =>
    costs
      .slice(0, end)
      .filter((row) => row[column] !== null)
      .map((row) => [x(row[0]), y(row[column])]);
  const end = node === null ? 0 : node + 1;
  stroke(pen, [curve(1)], colours.undone, 1);
  stroke(pen, [curve(2, end)], colours.path, 3);
  stroke(pen, [curve(1, end)], colours.current, 1.5);
  if (end && costs[node][1] !== null) dot(pen, curve(1, end).at(-1), 5, colours.current);
  return ({ offsetX }) => {
    const distances = costs.map(([moves]) => Math.abs(x(moves) - offsetX));
    return distances.lastIndexOf(Math.min(...distances));
  };
}

// Round numbers between two ends.
function ticks(low, high, most = 5) {
  if (low === high) return [low];
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const gap = unit * [1, 2, 5, 10].find((times) => (high - low) / (unit * times) <= most);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

const tickText = (value) => (value || 0).toLocaleString("en", { maximumSignificantDigits: 10 });

// The list of a solution's moves. Each is `[state, its number, ...a text for each column]`.
class SolutionList {
  constructor(panel, { columns, moves }, choose) {
    Object.assign(this, {
      columns,
      moves,
      list: panel.querySelector(".list"),
      body: panel.querySelector("tbody"),
    });
    panel.hidden = !moves.length;
    const cells = (tag, texts) => texts.map((text) => element(tag, {}, String(text)));
    panel.querySelector("thead").append(element("tr", {}, ...cells("th", ["move", ...columns])));
    moves.forEach(([, ...texts], move) => {
      this.body.append(element("tr", { onclick: () => choose(move) }, ...cells("td", texts)));
    });
  }

  // The states up to and with a move.
  route(move = this.moves.length - 1) {
    return this.moves.slice(0, move + 1).map(([state]) => state);
  }

  describe(move) {
    const [state, number, ...texts] = this.moves[move];
    const skipped = move ? number - this.moves[move - 1][1] - 1 : 0;
    const name = number ? `Move ${count(number)}` : this.moves.length > 1 ? "Start" : "The answer";
    const facts = texts.map((text, i) => text && `${this.columns[i]} ${text}`);
    return dotted([
      name + (skipped ? `, after ${count(skipped)} that are left out` : ""),
      data.labels[state],
      ...facts,
    ]);
  }

  highlight(move) {
    this.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.body.rows[move];
    if (!row) return;
    row.setAttribute("aria-current", "true");
    this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
  }
}

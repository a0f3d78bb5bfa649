// One engine's part of the page. It shows a step of the search, a node that the reader has picked, or a move
// of the solution. `player` is told when the reader picks a step or a move.
class Pane {
  constructor(recorded, player) {
    const root = $("pane").content.firstElementChild.cloneNode(true);
    const search = (this.search = new Search(recorded));
    const part = (this.part = (name) => root.querySelector(name));
    this.solution = new SolutionList(part(".moves"), search.solution, (move) =>
      player.jump(move, "solution"),
    );
    const [isLocal, isSilent] = [search.kind === "local", !search.steps.length];
    this.picture = isLocal || isSilent ? null : part(data.places ? ".board" : ".tree");
    part("h2").textContent = search.engine;
    part(".board").hidden = !data.board;
    part(".image").hidden = !data.images;
    part(".tree").hidden = this.picture !== part(".tree");
    part(".costs").hidden = !isLocal;
    part(".inspector").hidden = !this.picture;
    part(".variables").hidden = !search.model;
    part(".variables").open = !data.board;
    part(".variables").ontoggle = () => this.draw();
    part(".costs").onclick = (event) => player.jump(this.nodeAtCost(event) + 1, "search");
    for (const [tone, text] of Object.entries(isSilent ? {} : search.legend)) {
      part(".legend").append(
        element("span", {}, element("i", { style: `background: var(--${tone})` }), text),
      );
    }
    if (this.picture) this.listen(player);
    $("panes").append(root);
  }

  listen(player) {
    const { picture, part } = this;
    this.select = (node) => {
      player.pause();
      this.selected = node;
      this.draw();
    };
    picture.tabIndex = 0;
    picture.onclick = (event) => this.select(nearest(this.points, event));
    picture.onmousemove = (event) => {
      const node = nearest(this.points, event);
      picture.title = node === null ? "" : this.moment.describe(node);
    };
    picture.onkeydown = part(".levels").onkeydown = (event) => {
      const node = nodeAfterKey(this.moment, this.selected ?? this.moment.node, event);
      if (node === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      this.select(node);
    };
  }

  // With a move, the search stands at its end.
  show(step, move = null) {
    this.moment = this.search.at(move === null ? step : Infinity);
    this.move =
      move === null || !this.solution.moves.length ? null : Math.min(move, this.solution.moves.length - 1);
    this.selected = null;
    this.draw();
  }

  draw() {
    const { search, moment, part, solution } = this;
    const picked = this.selected !== null;
    const move = picked
      ? null
      : (this.move ?? (moment.done && search.closing ? solution.moves.length - 1 : null));
    const node = picked ? this.selected : moment.node;
    const mark = picked ? moment.latest[node] : moment.mark;
    const counts = search.counters.map((name, i) => `${name} ${count(moment.counts[i])}`);
    part(".counts").textContent = search.steps.length ? dotted(counts) : "This engine reports no steps.";
    part(".outcome").textContent = moment.done ? `${search.outcome} ${search.cut}`.trim() : "";
    part(".caption").textContent = move !== null ? solution.describe(move) : this.caption(node, mark, picked);
    solution.highlight(move);
    if (move === null) this.drawNode(node, mark, moment.done && !picked);
    else this.drawMove(move);
    if (search.costs) this.nodeAtCost = drawCosts(part(".costs"), search.costs, node);
    if (!this.picture) return;
    const onLine =
      move === null ? node : (search.line.find((n) => moment.stateOf(n) === solution.moves[move][0]) ?? null);
    if (!data.places) this.points = drawTree(this.picture, moment, onLine, moment.done ? search.line : []);
    inspect(part(".levels"), moment, onLine ?? node, this.select);
  }

  caption(node, mark, picked) {
    return node === null ? "Ready." : (picked ? "Inspecting. " : "") + this.moment.describe(node, mark);
  }

  drawNode(node, mark, atTheEnd) {
    const { search, moment, part, solution } = this;
    if (data.places) {
      const solved = atTheEnd && solution.moves.length > 0;
      const route = solved ? solution.route() : moment.lineTo(node).map((n) => moment.stateOf(n));
      this.points = drawMap(part(".board"), moment, route, solved);
      return;
    }
    const [tone, , state = 0] = search.marks.slice(4 * mark, 4 * mark + 3);
    const parent = search.kind === "local" ? (node ?? 0) - 1 : (search.parents[node] ?? -1);
    const undone = search.kind === "stack" && tone === UNDONE && this.selected === null;
    this.drawState(state, parent < 0 ? null : moment.stateOf(parent), TONES[tone], mark, undone);
  }

  drawMove(move) {
    const route = this.solution.route(move);
    if (data.places) this.points = drawMap(this.part(".board"), this.moment, route, true);
    else this.drawState(route.at(-1), route.at(-2) ?? null, "path", null, false);
  }

  drawState(state, before, tone, mark, undone) {
    const { search, part } = this;
    const known = search.model && knowledgeAt(search, mark);
    if (known) listVariables(part(".variables"), search.model, known);
    if (known) part(".variables").hidden = mark === null && this.moment.done;
    if (data.images) drawImage(part(".image"), state);
    if (!data.board) return;
    if (known) drawModel(part(".board"), search.model, state, known);
    else drawChange(part(".board"), state, before, tone, undone);
  }
}

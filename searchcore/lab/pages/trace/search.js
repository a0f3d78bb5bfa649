// One engine's recorded search, and how it stands after any number of steps. trace/scripts/script.py has the format.
class Search {
  constructor(recorded) {
    Object.assign(this, recorded);
    this.length = this.steps.length + (this.closing ? 1 : 0);
    this.depths = [];
    this.children = new Map();
    this.parents.forEach((parent, node) => {
      this.depths.push(parent < 0 ? 0 : this.depths[parent] + 1);
      if (!this.children.has(parent)) this.children.set(parent, []);
      this.children.get(parent).push(node);
    });
    this.earliest = []; // each node's first mark
    for (let mark = 0; mark < this.marks.length / 4; mark++) this.earliest[this.nodeOf(mark)] ??= mark;
  }

  nodeOf(mark) {
    return this.marks[4 * mark + 1];
  }

  noteOf(mark) {
    return data.notes[this.marks[4 * mark + 3]];
  }

  at(step) {
    return new Moment(this, Math.min(step, this.steps.length), step >= this.length);
  }
}

// The nodes from `first` up to `size` exist. `mark` is the one that the step is about.
class Moment {
  constructor(search, step, done) {
    const [end, first, ...counts] = search.steps[step - 1] ?? [0, 0, ...search.counters.map(() => 0)];
    Object.assign(this, { search, step, first, counts, done, latest: [] });
    for (let mark = 0; mark < end; mark++) this.latest[search.nodeOf(mark)] = mark;
    this.size = this.latest.length;
    this.mark = step ? (search.steps[step - 2]?.[0] ?? 0) : null;
    this.node = step ? search.nodeOf(this.mark) : null;
  }

  toneOf(node) {
    return this.search.marks[4 * this.latest[node]];
  }

  stateOf(node) {
    return this.search.marks[4 * this.latest[node] + 2];
  }

  factsOf(node) {
    const notes = [this.search.earliest[node], this.latest[node]].map((mark) => this.search.noteOf(mark));
    return { ...notes[0].facts, ...notes[1].facts };
  }

  // The roots are the children of -1.
  childrenOf(node) {
    return (this.search.children.get(node) ?? []).filter((child) => child >= this.first && child < this.size);
  }

  // From the root down to the node.
  lineTo(node) {
    const line = [];
    for (let at = node ?? -1; at >= 0; at = this.search.parents[at]) line.push(at);
    return line.reverse();
  }

  // All the nodes at the node's depth, from left to right.
  levelOf(node) {
    let level = [-1];
    for (let depth = 0; depth <= this.search.depths[node]; depth++)
      level = level.flatMap((n) => this.childrenOf(n));
    return level;
  }

  describe(node, mark = this.latest[node]) {
    const { say, depth = this.search.depths[node] } = this.search.noteOf(mark);
    const { action, ...facts } = this.factsOf(node);
    if (this.search.kind === "model") {
      const isChoice = mark === this.search.earliest[node];
      return dotted([
        !action ? say : isChoice ? `${say}: ${action}` : `${say} (after ${action})`,
        ...listed(facts),
      ]);
    }
    const where = this.search.kind === "local" ? "" : ` (depth ${depth})`;
    return dotted([
      say + where,
      data.labels[this.stateOf(node)],
      action && `action ${action}`,
      ...listed(facts),
    ]);
  }
}

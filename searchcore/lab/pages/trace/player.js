// The controls. They move all the panes together along one of two tracks: the search, or the solution.
class Player {
  constructor() {
    this.panes = data.panes.map((recorded) => new Pane(recorded, this));
    const longest = (length) => Math.max(0, ...this.panes.map(length));
    this.lengths = {
      search: longest((pane) => pane.search.length),
      solution: longest((pane) => pane.solution.moves.length - 1),
    };
    this.positions = { search: 0, solution: 0 };
    Object.assign(this, { track: "search", timer: null });
    $("solution").disabled = !longest((pane) => pane.solution.moves.length);
  }

  get position() {
    return this.positions[this.track];
  }

  get length() {
    return this.lengths[this.track];
  }

  show(wanted) {
    const { track, length } = this;
    const position = (this.positions[track] = Math.max(0, Math.min(length, wanted)));
    Object.assign($("position"), { max: length, value: position });
    $("counter").textContent =
      `${track === "search" ? "step" : "move"} ${count(position)} of ${count(length)}`;
    for (const name of ["search", "solution"]) $(name).setAttribute("aria-pressed", name === track);
    for (const pane of this.panes) pane.show(position, track === "solution" ? position : null);
  }

  jump(wanted, track = this.track) {
    this.pause();
    this.track = track;
    this.show(wanted);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    $("play").textContent = "Play";
  }

  play() {
    this.jump(this.position === this.length ? 0 : this.position);
    const stride = Math.ceil($("speed").value / 30);
    $("play").textContent = "Pause";
    this.timer = setInterval(
      () => {
        this.show(this.position + stride);
        if (this.position === this.length) this.pause();
      },
      (1000 * stride) / $("speed").value,
    );
  }

  redraw() {
    readColours();
    for (const pane of this.panes) pane.draw();
  }
}

const player = new Player();
const actions = {
  search: () => player.jump(player.positions.search, "search"),
  solution: () => player.jump(player.positions.solution, "solution"),
  first: () => player.jump(0),
  back: () => player.jump(player.position - 1),
  play: () => (player.timer === null ? player.play() : player.pause()),
  step: () => player.jump(player.position + 1),
  last: () => player.jump(player.length),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "step", End: "last" };
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const opens = event.key === " " && event.target.matches("summary, .levels button");
  if (opens || event.altKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
$("position").addEventListener("input", () => player.jump(Number($("position").value)));
$("speed").addEventListener("change", () => player.timer !== null && player.play());
addEventListener("resize", () => player.redraw());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.redraw());

readColours();
const [, unit, start = 0] = /(step|move)=(\d+)/.exec(location.hash) ?? [];
player.jump(Number(start), unit === "move" && !$("solution").disabled ? "solution" : "search");

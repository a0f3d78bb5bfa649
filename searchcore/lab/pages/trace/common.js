// What every part of the player uses: the recorded data, the page's colours, and small tools for drawing.
const data = JSON.parse(document.getElementById("data").textContent);
const TONES = ["open", "closed", "pruned", "undone", "path"];
const [OPEN, CLOSED, PRUNED, UNDONE, GOAL] = TONES.keys();
const $ = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const listed = (facts) => Object.entries(facts).map(([name, text]) => `${name} ${text}`);
const dotted = (texts) => texts.filter(Boolean).join(" \u00b7 ");
let colours = {};

function readColours() {
  const style = getComputedStyle(document.documentElement);
  const names = [...TONES, "wall", "current", "given", "ink", "dim", "line", "card", "page"];
  colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue("--" + name).trim()]));
}

// Strings among the children stay text.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Clears a canvas, and gives a pen that draws in CSS pixels.
function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  pen.font = "12px system-ui, sans-serif";
  return { pen, width, height };
}

// Each of the lines is a list of points.
function stroke(pen, lines, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  for (const points of lines) points.forEach(([x, y], i) => (i ? pen.lineTo(x, y) : pen.moveTo(x, y)));
  pen.stroke();
}

function dot(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  if (radius < 2) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

// The key of the point that is nearest to a pointer's event, within a finger's reach.
function nearest(points, { offsetX, offsetY }) {
  let [found, least] = [null, 24];
  for (const [key, [x, y]] of points) {
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance <= least) [found, least] = [key, distance];
  }
  return found;
}

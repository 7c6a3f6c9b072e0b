// The drawn graph of a branch's function.

const SHAPES = ["entry", "exit", "block", "fork"];
const MOST_BOXES = 90;
const LABEL_LINE = 15;
const SMALLEST_SCALE = 0.8; // Unless the reader zooms.
const ZOOM = { step: 1.25, least: 0.05, most: 3 };

const ruler = html("canvas").getContext("2d");
ruler.font = `11px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;

function makeBox([shape, line, label, index], file) {
  const branch = file.branches[index];
  const lines = branch ? [`${line}: ${label[0]}`] : label;
  const width = Math.max(...lines.map((text) => ruler.measureText(text).width)) + 20;
  return { shape: SHAPES[shape], lines, branch, width, height: LABEL_LINE * lines.length + 10 };
}

// The boxes around the branch, without the arrows that would only be clutter: from a `return` or
// `raise` to the exit, those of exceptions that leave, and all but the first from a `try` body to
// its handler.
function visiblePart(branch) {
  const graph = contentsOf(branch.file).graphs[branch.scope];
  const own = graph.nodes.findIndex((node) => node[3] === branch.index);
  const first = Math.max(0, Math.min(own - MOST_BOXES / 2, graph.nodes.length - MOST_BOXES));
  const near = graph.nodes.slice(first, first + MOST_BOXES).map((n) => makeBox(n, branch.file));
  const handlers = new Set();
  const arrows = [];
  for (const [tail, head, isException, outcome] of graph.arrows) {
    const [from, to] = [near[tail - first], near[head - first]];
    if (!from || !to || (isException && handlers.has(to))) continue;
    if (to.shape === "exit" && isException) continue;
    if (to.shape === "exit" && from.lines.at(-1).split(/\W/)[0] === to.lines[0]) continue;
    if (isException) handlers.add(to);
    arrows.push({ source: from, target: to, isException, outcome });
  }
  const boxes = near.filter((box) => box.shape !== "exit" || arrows.some((a) => a.target === box));
  for (const arrow of arrows) {
    Object.assign(arrow, { from: boxes.indexOf(arrow.source), to: boxes.indexOf(arrow.target) });
  }
  return { boxes, arrows, omitted: graph.nodes.length - near.length };
}

function loopPoints({ x, y, width, height }) {
  return [
    [x + width / 2, y + height - 4],
    [x + width / 2 + 18, y + height / 2],
    [x + width / 2, y + 4],
  ];
}

function drawArrow({ source, points, label, isException, outcome }) {
  const isOutcome = outcome !== undefined;
  const style = isOutcome ? outcomeStyle(source.branch, outcome) : "plain";
  let path = `M${points[0]}`;
  points.slice(1).forEach(([x, y], i) => {
    const middle = (points[i][1] + y) / 2;
    path += `C${points[i][0]},${middle} ${x},${middle} ${x},${y}`;
  });
  return svg(
    "g",
    { class: `arrow ${style}${isException ? " exception" : ""}` },
    svg("path", { d: path, "marker-end": `url(#head-${style})` }),
    isOutcome && svg("text", { x: label.x, y: label.y + 3 }, outcome ? "true" : "false"),
  );
}

function drawBox({ shape, lines, branch, x, y, width, height }) {
  const left = x - width / 2;
  const parts = [
    svg("rect", { x: left, y, width, height, rx: { block: 2, fork: 7 }[shape] ?? height / 2 }),
    lines.map((text, i) => svg("text", { x: left + 10, y: y + 16 + LABEL_LINE * i }, text)),
  ];
  if (!branch) return svg("g", { class: `box ${shape}` }, parts);
  const attributes = {
    class: `box fork ${coverageOf(branch)}`,
    href: addressOf({ branch }),
    "aria-current": branch === route.branch ? "true" : null,
  };
  return svg("a", attributes, svg("title", {}, COVERAGE_NAMES[coverageOf(branch)]), parts);
}

function arrowHead(style) {
  const size = { markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, markerUnits: "userSpaceOnUse" };
  const head = svg("path", { d: "M0,0.5 L8,4 L0,7.5 z" });
  return svg("marker", { id: `head-${style}`, class: style, orient: "auto", ...size }, head);
}

// `reveal` sizes the drawing and scrolls to the branch, once the section is in the page.
function graphSection(branch) {
  if (!contentsOf(branch.file).graphs[branch.scope]) return { reveal() {} };
  const { boxes, arrows, omitted } = visiblePart(branch);
  const { width, height } = layOut(
    boxes,
    arrows.filter((arrow) => arrow.from !== arrow.to),
  );
  for (const arrow of arrows) arrow.points ??= loopPoints(arrow.source);
  placeLabels(
    boxes,
    arrows.filter((arrow) => arrow.outcome !== undefined),
  );
  const name = `The graph of ${functionOf(branch)}`;
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name },
    svg("defs", {}, ["plain", "taken", "never"].map(arrowHead)),
    arrows.map(drawArrow),
    boxes.map(drawBox),
  );
  const frame = html("div.graph", { tabindex: 0 }, drawing);
  let scale = 1;
  // Puts that point of the drawing in the middle of the frame.
  function show(wanted, x, y) {
    scale = Math.min(Math.max(wanted, ZOOM.least), ZOOM.most);
    fill(drawing, { width: Math.floor(width * scale), height: Math.floor(height * scale) });
    frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
  }
  function zoom(factor) {
    const [outer, inner] = [frame, drawing].map((node) => node.getBoundingClientRect());
    const x = outer.left + frame.clientWidth / 2 - inner.left;
    const y = outer.top + frame.clientHeight / 2 - inner.top;
    show(scale * factor, x / scale, y / scale);
  }
  const fit = () =>
    show(Math.min((frame.clientWidth - 2) / width, (frame.clientHeight - 2) / height, 1), 0, 0);
  function reveal() {
    const own = boxes.find((box) => box.branch === branch);
    show(Math.max(Math.min(1, (frame.clientWidth - 20) / width), SMALLEST_SCALE), own.x, own.y);
  }
  function enlarge({ target }) {
    const isEnlarged = element.classList.toggle("enlarged");
    target.setAttribute("aria-pressed", isEnlarged);
    reveal();
    (isEnlarged ? frame : byId("details")).focus({ preventScroll: true });
  }
  const button = (kind, text, click, more = {}) =>
    html(`button.small.${kind}`, { type: "button", click, ...more }, text);
  const tools = html(
    "span.tools",
    {},
    button("zoom-out", "−", () => zoom(1 / ZOOM.step), { "aria-label": "Zoom out" }),
    button("zoom-in", "+", () => zoom(ZOOM.step), { "aria-label": "Zoom in" }),
    button("fit", "Fit", fit),
    button("enlarge", "Enlarge", enlarge, { "aria-pressed": false }),
  );
  const rest = omitted ? ` Left out: ${counted(omitted, "box", "boxes")} further away.` : "";
  const note = html("span.faint", {}, `A dashed outcome was never taken.${rest}`);
  const element = html("section.drawing", {}, html("h3", {}, "Graph", note, tools), frame);
  return { element, reveal };
}

// A file's source. A long file gets its rows as they come into view.

const SYNTAX_CLASSES = ["", "keyword", "string", "number", "comment", "definition"];
const CHUNK_ROWS = 100;
const EAGER_ROWS = 2000; // Up to here, the browser's own search finds everything.
const LINES_AROUND = 2;

function pieceNode(piece) {
  if (typeof piece === "string") return piece;
  return piece[1] ? html(`span.${SYNTAX_CLASSES[piece[1]]}`, {}, piece[0]) : piece[0];
}

const badgeOf = (branch) => (coverageOf(branch) === "part" ? `never ${isOpen(branch, 1)}` : null);

// The line numbers to show. 0 stands for some that are left out.
function rowsOf(file) {
  const { lines, graphs } = contentsOf(file);
  const all = lines.map((_, index) => index + 1);
  if (!route.uncovered) return all;
  const kept = new Set();
  for (const branch of file.branches.filter((b) => isUncovered(b) || b === route.branch)) {
    kept.add(graphs[branch.scope]?.nodes[0][1]); // Where its function begins.
    for (let step = -LINES_AROUND; step <= LINES_AROUND; step++) kept.add(branch.line + step);
  }
  return all.flatMap((line) => (kept.has(line) ? [line] : kept.has(line + 1) ? [0] : []));
}

class SourceView {
  constructor(file) {
    this.file = file;
    this.lines = contentsOf(file).lines;
    this.rows = rowsOf(file);
    this.starting = new Map(); // Branches by line.
    for (const branch of file.branches) {
      if (!this.starting.has(branch.line)) this.starting.set(branch.line, []);
      this.starting.get(branch.line).push(branch);
    }
    this.lastPieces = []; // By branch.
    for (const piece of this.lines.flat()) {
      if (typeof piece !== "string" && piece.length > 2) this.lastPieces[piece[2]] = piece;
    }
    this.watcher = new IntersectionObserver(
      (entries) => {
        for (const entry of entries) if (entry.isIntersecting) this.fill(entry.target);
      },
      { root: byId("main"), rootMargin: "100%" },
    );
    this.chunks = [];
    for (let first = 0; first < this.rows.length; first += CHUNK_ROWS) this.addChunk(first);
    this.element = html("div.file", {}, this.heading(), html("div.source", {}, this.chunks));
    this.element.style.setProperty("--digits", String(this.lines.length).length);
  }

  heading() {
    const total = tally(this.file.branches);
    const legend = (coverage) => html("span", {}, mark(coverage), COVERAGE_NAMES[coverage]);
    return html(
      "div.file-heading",
      {},
      html("h1", {}, `${number(total.taken)} of ${counted(total.possible, "outcome")} taken`),
      html("p.legend", {}, ["full", "part", "none"].map(legend)),
      this.file.problems.map((problem) => html("p.warning", {}, problem)),
    );
  }

  addChunk(first) {
    const chunk = html("div.chunk", { "data-first": first });
    chunk.style.setProperty("--rows", Math.min(CHUNK_ROWS, this.rows.length - first));
    this.chunks.push(chunk);
    if (this.rows.length <= EAGER_ROWS) this.fill(chunk);
    else this.watcher.observe(chunk);
  }

  fill(chunk) {
    if (chunk.hasChildNodes()) return;
    const first = Number(chunk.dataset.first);
    const rows = this.rows.slice(first, first + CHUNK_ROWS);
    chunk.append(...rows.map((line) => (line ? this.row(line) : html("div.line.gap"))));
  }

  row(line) {
    const text = html("span.text");
    let link = null;
    for (const piece of this.lines[line - 1]) {
      const branch = typeof piece === "string" ? null : this.file.branches[piece[2]];
      if (!branch) {
        link = null;
      } else if (link?.dataset.branch !== branch.id) {
        link = text.appendChild(this.link(branch));
      }
      (link ?? text).append(pieceNode(piece));
      if (branch && this.lastPieces[branch.index] === piece) {
        fill(link, { "data-badge": badgeOf(branch) });
      }
    }
    const { taken, possible } = tally(this.starting.get(line) ?? []);
    const coverage = taken === possible ? "full" : taken > 0 ? "part" : "none";
    const gutter = html("span.gutter", { "data-number": line }, possible > 0 && mark(coverage));
    return html("div.line", { "data-line": line }, gutter, text);
  }

  link(branch) {
    const coverage = coverageOf(branch);
    return html(`a.branch.${coverage}`, {
      href: addressOf({ branch }),
      title: COVERAGE_NAMES[coverage],
      "data-branch": branch.id,
      "aria-current": branch === route.branch ? "true" : null,
    });
  }

  // Returns false if the branch is among the lines that are left out.
  choose(branch) {
    for (const link of this.element.querySelectorAll("[aria-current]")) {
      link.removeAttribute("aria-current");
    }
    if (!branch) return true;
    const place = this.rows.indexOf(branch.line);
    if (place < 0) return this.lines.length === 0;
    const chunk = this.chunks[Math.floor(place / CHUNK_ROWS)];
    this.fill(chunk);
    const links = this.element.querySelectorAll(`[data-branch="${branch.id}"]`);
    for (const link of links) link.setAttribute("aria-current", "true");
    const row = chunk.children[place % CHUNK_ROWS];
    const [box, frame] = [row, byId("main")].map((node) => node.getBoundingClientRect());
    if (box.top < frame.top + box.height || box.bottom > frame.bottom - 2 * box.height) {
      byId("main").scrollTop += box.top - frame.top - frame.height / 3;
    }
    links[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return true;
  }
}

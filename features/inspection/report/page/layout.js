// Lays a graph out in layers, after Sugiyama. Boxes come in order of evaluation, so an arrow to an
// earlier box closes a loop; it is laid out as if it pointed down.

const LAYER_GAP = 36;
const BOX_GAP = 22;
const MARGIN = 12;
const SWEEPS = 12;
const LABEL = { width: 32, height: 13 };

const mean = (numbers) => numbers.reduce((sum, one) => sum + one, 0) / numbers.length;

// Gives each arrow its `chain`: its two ends, with a point in each layer between them.
function makeLayers(boxes, arrows) {
  for (const box of boxes) Object.assign(box, { layer: 0, above: [], below: [] });
  const ends = (arrow) => [
    boxes[Math.min(arrow.from, arrow.to)],
    boxes[Math.max(arrow.from, arrow.to)],
  ];
  const downward = (a, b) => Math.min(a.from, a.to) - Math.min(b.from, b.to);
  for (const arrow of [...arrows].sort(downward)) {
    const [top, bottom] = ends(arrow);
    bottom.layer = Math.max(bottom.layer, top.layer + 1);
  }
  for (const arrow of arrows) {
    const [top, bottom] = ends(arrow);
    arrow.chain = [top];
    for (let layer = top.layer + 1; layer <= bottom.layer; layer++) {
      const next =
        layer < bottom.layer ? { layer, width: 0, height: 0, above: [], below: [] } : bottom;
      arrow.chain.at(-1).below.push(next);
      next.above.push(arrow.chain.at(-1));
      arrow.chain.push(next);
    }
  }
  // Depth first, which puts true to the left of false.
  const layers = [];
  const visit = (item) => {
    if (item.place !== undefined) return;
    layers[item.layer] ??= [];
    item.place = layers[item.layer].push(item) - 1;
    item.below.forEach(visit);
  };
  boxes.forEach(visit);
  return layers;
}

function countCrossings(layers) {
  let count = 0;
  for (const layer of layers) {
    const links = layer.flatMap((item) => item.below.map((next) => [item.place, next.place]));
    for (const [a, b] of links) for (const [c, d] of links) count += a < c && b > d;
  }
  return count;
}

// Sorts each layer by where its items' neighbours are, and keeps the best order that it meets.
function untangle(layers) {
  const renumber = (layer) => {
    for (const [place, item] of layer.entries()) item.place = place;
  };
  let best = { count: Infinity };
  for (let sweep = 0; sweep < SWEEPS && best.count > 0; sweep++) {
    const count = countCrossings(layers);
    if (count < best.count) best = { count, layers: layers.map((layer) => [...layer]) };
    const side = sweep % 2 ? "below" : "above";
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
      for (const item of layer) {
        item.pull = item[side].length ? mean(item[side].map((next) => next.place)) : item.place;
      }
      renumber(layer.sort((a, b) => a.pull - b.pull));
    }
  }
  best.layers.forEach(renumber);
  return best.layers;
}

// Moves each item as near to its neighbours as the layer's order allows: items that would overlap
// move as one group, to the mean of their wishes.
function align(layer, neighbours) {
  const groups = [];
  let offset = 0;
  for (const item of layer) {
    item.offset = offset + item.width / 2;
    offset += item.width + BOX_GAP;
    const near = neighbours(item);
    const wish = (near.length ? mean(near.map((next) => next.x)) : (item.x ?? 0)) - item.offset;
    const weight = item.width ? 1 : 3; // A long arrow should stay straight.
    let group = { items: [item], weight, sum: weight * wish };
    while (groups.length && groups.at(-1).sum / groups.at(-1).weight > group.sum / group.weight) {
      const left = groups.pop();
      group = {
        items: [...left.items, ...group.items],
        weight: left.weight + group.weight,
        sum: left.sum + group.sum,
      };
    }
    groups.push(group);
  }
  for (const { items, weight, sum } of groups) {
    for (const item of items) item.x = sum / weight + item.offset;
  }
}

// Spreads the arrows that meet one side of a box along it.
function assignPorts(boxes, arrows) {
  for (const box of boxes) {
    for (const [port, own, next] of [
      ["start", 0, 1],
      ["end", -1, -2],
    ]) {
      const meeting = arrows.filter((arrow) => arrow.chain.at(own) === box);
      meeting.sort((a, b) => a.chain.at(next).x - b.chain.at(next).x);
      const step = Math.min(48, (box.width - 16) / meeting.length);
      for (const [i, arrow] of meeting.entries()) {
        arrow[port] = box.x + step * (i - (meeting.length - 1) / 2);
      }
    }
  }
}

// Gives each box, which has a width and a height, its centre `x` and its top `y`; and each arrow
// its `points`, from its tail to its head. Returns the size of the whole.
function layOut(boxes, arrows) {
  const layers = untangle(makeLayers(boxes, arrows));
  for (const layer of layers) align(layer, (item) => item.above);
  for (let sweep = 0; sweep < 2 * SWEEPS; sweep++) {
    for (const layer of sweep % 2 ? layers : [...layers].reverse()) {
      align(layer, (item) => [...item.above, ...item.below]);
    }
  }
  const items = layers.flat();
  const left = Math.min(...items.map((item) => item.x - item.width / 2)) - 3 * MARGIN;
  let y = MARGIN;
  for (const layer of layers) {
    const floor = y + Math.max(...layer.map((item) => item.height));
    for (const item of layer) Object.assign(item, { x: item.x - left, y, floor });
    y = floor + LAYER_GAP;
  }
  assignPorts(boxes, arrows);
  for (const arrow of arrows) {
    const [top, bottom] = [arrow.chain[0], arrow.chain.at(-1)];
    arrow.points = [
      [arrow.start, top.y + top.height],
      [arrow.start, top.floor],
      ...arrow.chain.slice(1, -1).flatMap((point) => [
        [point.x, point.y],
        [point.x, point.floor],
      ]),
      [arrow.end, bottom.y],
    ];
    if (arrow.to < arrow.from) arrow.points.reverse();
  }
  const right = Math.max(...items.map((item) => item.x + item.width / 2));
  return { width: right + 3 * MARGIN, height: y - LAYER_GAP + MARGIN };
}

// Gives each arrow a `label`: a point where it first crosses between two layers, or else beside
// that, with room for a word.
function placeLabels(boxes, arrows) {
  const taken = boxes.map((box) => ({ ...box, y: box.y + box.height / 2 }));
  const isClear = (spot) =>
    taken.every(
      ({ x, y, width, height }) =>
        Math.abs(spot.x - x) >= (spot.width + width) / 2 ||
        Math.abs(spot.y - y) >= (spot.height + height) / 2,
    );
  for (const arrow of arrows) {
    const at = arrow.points[0][1] < arrow.points.at(-1)[1] ? 2 : 1;
    const [[x0, y0], [x1, y1]] = arrow.points.slice(at - 1);
    // On the curve that drawArrow makes.
    const spotAt = (t, shift) => ({
      x: x0 + (x1 - x0) * t * t * (3 - 2 * t) + shift,
      y: y0 + (y1 - y0) * t * (1.5 - 1.5 * t + t * t),
      ...LABEL,
    });
    for (let step = 0; !arrow.label; step++) {
      const shift = Math.ceil(step / 2) * (step % 2 ? 6 : -6);
      arrow.label = [0.5, 0.35, 0.65, 0.2, 0.8].map((t) => spotAt(t, shift)).find(isClear);
    }
    taken.push(arrow.label);
  }
}

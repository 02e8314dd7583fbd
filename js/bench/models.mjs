// Seeded inputs, as plain typed arrays.
import { randomLcg } from "d3-random";

/** A model in sparse rows. `pair(s, a, move)` returns the cost, and calls `move(next, weight)` for each outcome. */
export function tabulate(states, actions, mostMoves, pair) {
  const cost = new Float64Array(states * actions);
  const indptr = new Int32Array(cost.length + 1);
  const indices = new Int32Array(cost.length * mostMoves);
  const data = new Float64Array(indices.length);
  let [first, end, total] = [0, 0, 0];
  // Rows are kept sorted and merged, which is SciPy's canonical form.
  const move = (next, weight) => {
    total += weight;
    let at = first;
    while (at < end && indices[at] < next) at++;
    if (at === end || indices[at] !== next) {
      for (let k = end++; k > at; k--) {
        indices[k] = indices[k - 1];
        data[k] = data[k - 1];
      }
      indices[at] = next;
      data[at] = 0;
    }
    data[at] += weight;
  };
  for (let row = 0; row < cost.length; row++) {
    cost[row] = pair(Math.floor(row / actions), row % actions, move);
    for (let k = first; k < end; k++) data[k] /= total;
    indptr[row + 1] = first = end;
    total = 0;
  }
  return {
    states,
    actions,
    cost,
    transitions: { indptr, indices: indices.subarray(0, end), data: data.subarray(0, end) },
  };
}

/** Random costs and rows. With a `reach`, successors are that near, so the model mixes slowly. */
export function randomSparse(seed, states, actions, successors, reach) {
  const random = randomLcg(seed);
  const draw = (s) =>
    reach
      ? Math.min(states - 1, Math.max(0, s + Math.floor(random() * (2 * reach + 1)) - reach))
      : Math.floor(random() * states);
  return tabulate(states, actions, successors, (s, _, move) => {
    for (let k = 0; k < successors; k++) move(draw(s), 0.05 + random());
    return random();
  });
}

function normalizeRows(data, rows, startOf) {
  for (let row = 0; row < rows; row++) {
    const [first, end] = [startOf(row), startOf(row + 1)];
    let total = 0;
    for (let k = first; k < end; k++) total += data[k];
    for (let k = first; k < end; k++) data[k] /= total;
  }
  return data;
}

export function randomDense(seed, states, actions) {
  const random = randomLcg(seed);
  const cost = new Float64Array(states * actions).map(random);
  const weights = new Float64Array(cost.length * states).map(() => 0.001 + random() ** 4);
  return { states, actions, cost, transitions: normalizeRows(weights, cost.length, (row) => row * states) };
}

/** The same model, with each cost and probability off by up to a tenth. */
export function perturb(seed, model) {
  const random = randomLcg(seed + 1e6);
  const shake = (values) => values.map((x) => x * (0.9 + 0.2 * random()));
  const { states, cost, transitions } = model;
  const { indptr, indices, data } = transitions;
  return {
    ...model,
    cost: shake(cost),
    transitions: indptr
      ? { indptr, indices, data: normalizeRows(shake(data), cost.length, (row) => indptr[row]) }
      : normalizeRows(shake(transitions), cost.length, (row) => row * states),
  };
}

/** Limits on each probability, a share of it to either side. */
export function intervalsAround({ transitions }, share) {
  const scaled = (factor) => ({ ...transitions, data: transitions.data.map((p) => factor * p) });
  return { low: scaled(1 - share), high: scaled(1 + share) };
}

/** The published inventory model, with a row of its own for every pair. */
export function inventory(q, holding, size = 500) {
  const chances = [(1 - q) ** 10];
  for (let k = 0; k < 10; k++) chances.push((chances[k] * q * (10 - k)) / ((1 - q) * (k + 1)));
  return tabulate(2 * size + 1, size + 1, 11, (s, a, move) => {
    for (let k = 10; k >= 0; k--) move(Math.min(2 * size, Math.max(0, s + a - k)), chances[k]);
    return 5 * a + Math.max(holding * (s - size), 2 * (size - s));
  });
}

/**
 * A step costs 1 until the last cell, and slips to each side a tenth of the time. The walls
 * leave a tree of passages, and then each is knocked out with the chance `open`.
 */
export function maze(seed, side, open) {
  const random = randomLcg(seed);
  const cells = side * side;
  const beside = (s, way) => {
    const [row, column] = [Math.floor(s / side) + [-1, 0, 1, 0][way], (s % side) + [0, 1, 0, -1][way]];
    return row < 0 || row >= side || column < 0 || column >= side ? s : row * side + column;
  };
  const ways = new Uint8Array(cells);
  const dig = (s, way) => {
    ways[s] |= 1 << way;
    ways[beside(s, way)] |= 1 << ((way + 2) % 4);
  };
  for (const path = [0]; path.length > 0; ) {
    const s = path.pop();
    const fresh = [0, 1, 2, 3].filter((way) => beside(s, way) !== s && !ways[beside(s, way)]);
    if (fresh.length === 0) continue;
    const way = fresh[Math.floor(random() * fresh.length)];
    dig(s, way);
    path.push(s, beside(s, way));
  }
  for (let s = 0; s < cells; s++) for (const way of [1, 2]) if (beside(s, way) !== s && random() < open) dig(s, way);
  return tabulate(cells, 4, 3, (s, a, move) => {
    for (const turn of [0, 1, 3]) {
      const way = (a + turn) % 4;
      move(s < cells - 1 && ways[s] & (1 << way) ? beside(s, way) : s, turn ? 1 : 8);
    }
    return s < cells - 1 ? 1 : 0;
  });
}

export function lawOf(weights) {
  return normalizeRows(Float64Array.from(weights), 1, (row) => row * weights.length);
}

/** One bump that must become two, on points of the unit line or square. */
export function bumps(seed, points) {
  const random = randomLcg(seed);
  const bump = (centre, width) => {
    const at = centre + 0.02 * random();
    return (point) => Math.exp(-[point].flat().reduce((sum, x) => sum + (x - at) ** 2, 0) / (2 * width ** 2));
  };
  const [start, near, far] = [bump(0.25, 0.06), bump(0.55, 0.05), bump(0.8, 0.04)];
  return { source: lawOf(points.map(start)), target: lawOf(points.map((point) => near(point) + far(point))) };
}

export const line = (points) => Array.from({ length: points }, (_, k) => k / (points - 1));

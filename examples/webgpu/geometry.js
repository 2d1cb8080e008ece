// Matrices, as flat lists of columns, and meshes. Clip space is WebGPU's, with y up.
/** @typedef {Record<string, number[]>} Vertex Its attributes, by the shader's names. */

/** @param {number[][]} matrices */
export function product(...matrices) {
  return matrices.reduce((a, b) =>
    b.map((_, i) =>
      [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0),
    ),
  );
}

/** @param {number[]} offset */
export function translation(...offset) {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...offset, 1];
}

/**
 * @param {"x" | "y" | "z"} axis
 * @param {number} angle
 */
export function rotation(axis, angle) {
  const [i, j] = { x: [1, 2], y: [2, 0], z: [0, 1] }[axis];
  const matrix = translation(0, 0, 0);
  matrix[5 * i] = matrix[5 * j] = Math.cos(angle);
  matrix[4 * i + j] = Math.sin(angle);
  matrix[4 * j + i] = -Math.sin(angle);
  return matrix;
}

/**
 * A view along -z, in perspective.
 * @param {number} aspect
 * @param {number[]} eye
 */
export function camera(aspect, eye) {
  const [zoom, near] = [2.6, 0.5];
  const projection = [zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -1, -1, 0, 0, -near, 0];
  return product(projection, translation(...eye.map((x) => -x)));
}

/**
 * The vertices of the triangles of a surface over the unit square.
 * @param {number} columns
 * @param {number} rows
 * @param {(u: number, v: number) => Vertex} vertexAt
 */
export function surface(columns, rows, vertexAt) {
  const corners = [
    [0, 0],
    [1, 0],
    [0, 1],
    [0, 1],
    [1, 0],
    [1, 1],
  ];
  return Array.from({ length: columns * rows }).flatMap((_, cell) =>
    corners.map(([x, y]) =>
      vertexAt(((cell % columns) + x) / columns, (Math.floor(cell / columns) + y) / rows),
    ),
  );
}

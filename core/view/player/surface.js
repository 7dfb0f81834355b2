// A form's triangles as three.js geometry, and the displacement of its vertices by its modes.

const CREASE = Math.cos((40 * Math.PI) / 180);

// Splits the vertices along sharp edges, so that a box stays crisp and a ball stays smooth.
// `sources` gives the form's vertex for each new one.
function splitCreases({ vertices, triangles }) {
  const triangle = new THREE.Triangle();
  const groups = Array.from({ length: vertices.length / 3 }, () => []);
  const sources = [];
  const corners = new Uint32Array(triangles.length);
  for (let first = 0; first < triangles.length; first += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((point, i) =>
      point.fromArray(vertices, 3 * triangles[first + i]));
    const normal = triangle.getNormal(new THREE.Vector3());
    for (let corner = first; corner < first + 3; corner++) {
      const vertex = triangles[corner];
      let group = groups[vertex].find((known) => known.normal.dot(normal) > CREASE);
      if (!group) {
        group = { normal, index: sources.push(vertex) - 1 };
        groups[vertex].push(group);
      }
      corners[corner] = group.index;
    }
  }
  return { sources, index: new THREE.BufferAttribute(corners, 1) };
}

function makeGeometry(form) {
  form.split ??= splitCreases(form);
  const { sources, index } = form.split;
  const positions = new Float32Array(3 * sources.length);
  sources.forEach((source, i) => positions.set(form.vertices.subarray(3 * source, 3 * source + 3), 3 * i));
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(index);
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  if (form.modeCount > 0) {
    geometry.setAttribute("color", new THREE.BufferAttribute(new Float32Array(positions.length), 3));
  }
  geometry.computeVertexNormals();
  geometry.computeBoundingBox();
  geometry.computeBoundingSphere();
  return geometry;
}

// u = Phi z, in metres. The result is valid until the next call for this form.
function displace(form, coordinateOf) {
  const rows = form.vertices.length;
  const moved = (form.moved ??= new Float32Array(rows)).fill(0);
  const modes = form.modes;
  for (let mode = 0; mode < form.modeCount; mode++) {
    const coordinate = coordinateOf(mode);
    if (coordinate === 0) continue;
    for (let row = 0, at = mode * rows; row < rows; row++) moved[row] += coordinate * modes[at++];
  }
  return moved;
}

const lengthAt = (values, i) => Math.sqrt(values[i] ** 2 + values[i + 1] ** 2 + values[i + 2] ** 2);

// Draws the displacement `stretch` times its size in the form's units. `peak` gets the last colour,
// on a square-root scale, so that the hardest impact does not hide all others.
function deform(geometry, form, moved, stretch, peak) {
  const { position, color } = geometry.attributes;
  form.split.sources.forEach((source, i) => {
    for (let axis = 0; axis < 3; axis++) {
      position.array[3 * i + axis] = form.vertices[3 * source + axis] + stretch * moved[3 * source + axis];
    }
    RAMPS.deformation.at(Math.sqrt(lengthAt(moved, 3 * source) / peak)).toArray(color.array, 3 * i);
  });
  position.needsUpdate = color.needsUpdate = true;
  geometry.computeVertexNormals();
}

// A slice of the fluid, and the couple faces between it and the figures.

const AXES = "xyz";
const SQUARE = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]; // As two triangles.
const CHANNELS = 4; // Velocity and pressure.

// See FlowReel::Slice for how the values are packed.
function sliceValue(slice, frame, sample, channel) {
  const code = slice.values[CHANNELS * (frame * slice.size[0] * slice.size[1] + sample) + channel] / 127;
  return code * Math.abs(code) * slice.peaks[2 * frame + (channel === 3 ? 1 : 0)];
}

function fieldValue(slice, field, frame, sample) {
  const value = (channel) => sliceValue(slice, frame, sample, channel);
  return field === "pressure" ? value(3) : Math.sqrt(value(0) ** 2 + value(1) ** 2 + value(2) ** 2);
}

// What gets the last colour. A few cells at a fin's edge would otherwise leave the rest dark.
function fieldRange(slice, field, frames) {
  const samples = slice.size[0] * slice.size[1];
  const stride = 2 * Math.floor((frames * samples) / 1e5) + 1;
  const sizes = new Float32Array(Math.floor((frames * samples) / stride)).map((_, i) =>
    Math.abs(fieldValue(slice, field, Math.floor((i * stride) / samples), (i * stride) % samples)));
  return sizes.sort()[Math.floor(0.997 * sizes.length)] || sizes[sizes.length - 1];
}

// The slice in whose plane the most flows.
function liveliestSlice(slices, frames) {
  const flows = slices.map((slice) => {
    let total = 0;
    for (let frame = 0; frame < frames; frame += Math.ceil(frames / 16)) {
      for (let sample = 0; sample < slice.size[0] * slice.size[1]; sample++) {
        for (const side of [1, 2]) total += sliceValue(slice, frame, sample, (slice.axis + side) % 3) ** 2;
      }
    }
    return total;
  });
  // Of two that are alike, the first is the upright one, if either is.
  return flows[1] > 1.1 * flows[0] ? 1 : 0;
}

class Flow {
  constructor(film) {
    this.film = film;
    this.group = new THREE.Group();
    const side = THREE.DoubleSide;
    this.sheet = new THREE.Mesh(new THREE.BufferGeometry(),
      new THREE.MeshBasicMaterial({ side, transparent: true, opacity: 0.88 }));
    this.faces = new THREE.Mesh(new THREE.BufferGeometry(),
      new THREE.MeshLambertMaterial({ side, vertexColors: THREE.VertexColors }));
    this.sheet.frustumCulled = this.faces.frustumCulled = false;
    this.sheet.renderOrder = -1; // Before the figures, which can be seen through.
    this.group.add(this.sheet, this.faces);
    this.tallies = [element("span"), element("span")];
  }

  // From here on, lengths are in cells from the tank's corner.
  setWorld(world) {
    this.flow = world.flow;
    const { corner, cell } = this.film.grid;
    this.group.position.fromArray(corner.map((value, axis) => value - world.origin[axis]));
    this.group.scale.setScalar(cell);
    const starts = this.flow.faceStarts;
    const most = Math.max(...starts.map((start, i) => start - starts[Math.max(i - 1, 0)]));
    this.faces.geometry.dispose();
    this.faces.geometry = new THREE.BufferGeometry();
    for (const name of ["position", "normal", "color"]) {
      this.faces.geometry.setAttribute(name, new THREE.BufferAttribute(new Float32Array(18 * most), 3));
    }
  }

  // A negative index shows no slice.
  choose(index, field, faces) {
    this.slice = this.flow.slices[index];
    this.field = field;
    this.faces.visible = faces && this.flow.faceCells.length > 0;
    this.sheet.visible = Boolean(this.slice);
    if (!this.slice) return;
    const { axis, layer, size } = this.slice;
    this.range = fieldRange(this.slice, field, this.film.times.length);
    const positions = SQUARE.flatMap((corner) => [0, 1, 2].map((i) =>
      i === axis ? layer + 0.5 : corner[(i - axis + 2) % 3] * this.film.grid.cells[i]));
    this.sheet.geometry.dispose();
    this.sheet.geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
    this.sheet.geometry.setAttribute("uv", new THREE.Float32BufferAttribute(SQUARE.flat(), 2));
    const { material } = this.sheet;
    material.map?.dispose();
    material.map = new THREE.DataTexture(new Uint8Array(4 * size[0] * size[1]), ...size, THREE.RGBAFormat);
    material.map.magFilter = material.map.minFilter = THREE.LinearFilter;
    material.needsUpdate = true;
  }

  show(frame) {
    if (this.sheet.visible) this.paint(frame);
    if (this.faces.visible) this.placeFaces(frame);
  }

  paint(frame) {
    const texture = this.sheet.material.map;
    const pixels = texture.image.data;
    for (let sample = 0; 4 * sample < pixels.length; sample++) {
      const share = fieldValue(this.slice, this.field, frame, sample) / this.range || 0;
      const { r, g, b } = RAMPS[this.field].at(this.field === "pressure" ? (1 + share) / 2 : share);
      pixels.set([255 * r, 255 * g, 255 * b, 255], 4 * sample);
    }
    texture.needsUpdate = true;
  }

  // Each is a square on its grid face, with an area in proportion to its solid part.
  placeFaces(frame) {
    const { faceStarts, faceCells, faceCodes } = this.flow;
    const [, ny, nz] = this.film.grid.cells;
    const { position, normal, color } = this.faces.geometry.attributes;
    const colours = [INTERPOLATED, SAMPLED].map((name) => new THREE.Color(name));
    const counts = [0, 0];
    let at = 0;
    normal.array.fill(0);
    for (let face = faceStarts[frame]; face < faceStarts[frame + 1]; face++) {
      const index = faceCells[face];
      const cell = [Math.floor(index / nz / ny), Math.floor(index / nz) % ny, index % nz];
      const code = faceCodes[face];
      const [axis, high, sampled] = [(code & 7) >> 1, code & 1, (code >> 3) & 1];
      const width = 0.88 * Math.sqrt((code >> 4) / 15);
      counts[sampled]++;
      for (const corner of SQUARE) {
        position.array[at + axis] = cell[axis] + high;
        for (const side of [0, 1]) {
          const along = (axis + 1 + side) % 3;
          position.array[at + along] = cell[along] + 0.5 + width * (corner[side] - 0.5);
        }
        normal.array[at + axis] = 1;
        colours[sampled].toArray(color.array, at);
        at += 3;
      }
    }
    this.faces.geometry.setDrawRange(0, at / 3);
    position.needsUpdate = normal.needsUpdate = color.needsUpdate = true;
    this.tallies.forEach((tally, i) => (tally.textContent = counts[i].toLocaleString("en")));
  }

  legends() {
    const legends = [];
    if (this.slice) {
      const top = number(this.range, 2);
      legends.push(this.field === "pressure"
        ? RAMPS.pressure.legend("Pressure, Pa", `-${top}`, "0", top)
        : RAMPS.speed.legend("Speed of the flow, m/s", "0", top));
    }
    if (this.faces.visible) {
      legends.push(element("div", "", "Couple faces", swatch(SAMPLED, this.tallies[1], " sampled"),
        swatch(INTERPOLATED, this.tallies[0], " interpolated")));
    }
    return legends;
  }
}

// The page's data, unpacked, and the few helpers that all the other files use.
// Names come from users' files, so they reach the document only as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function swatch(colour, ...text) {
  const mark = element("i", "swatch");
  mark.style.background = colour;
  return element("span", "", mark, ...text);
}

function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e5 || size < 1e-3)) {
    return Number(value.toPrecision(digits)).toExponential().replace("+", "");
  }
  return String(Number(value.toPrecision(digits)));
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function decode(text, Type) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Type(bytes.buffer);
}

function unpack({ unit, values }) {
  return new Float32Array(decode(values, Int16Array)).map((count) => count * unit);
}

function decodeAll(object, types) {
  for (const [key, Type] of Object.entries(types)) object[key] = decode(object[key], Type);
}

function readData() {
  const data = JSON.parse(byId("data").textContent);
  decodeAll(data.summary, { worlds: Float64Array, values: Float64Array });
  for (const form of data.film?.forms ?? []) {
    decodeAll(form, { vertices: Float32Array, triangles: Uint32Array });
    form.modes = unpack(form.modes);
  }
  for (const world of data.film?.worlds ?? []) {
    decodeAll(world, { poses: Float32Array, energies: Float32Array, forces: Float32Array });
    world.coordinates = unpack(world.coordinates);
    if (!world.flow) continue;
    decodeAll(world.flow, { faceStarts: Uint32Array, faceCells: Uint32Array, faceCodes: Uint8Array });
    for (const slice of world.flow.slices) {
      decodeAll(slice, { peaks: Float32Array, values: Int8Array });
    }
  }
  return data;
}

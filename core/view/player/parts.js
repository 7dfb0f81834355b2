// The bodies, links, containers and obstacles of a film, as three.js objects.

const POSE = 7; // Numbers in a pose: position, then quaternion.
const isMover = (part) => part.role === "body" || part.role === "link";

function makeMaterials() {
  const matte = (options) => new THREE.MeshPhongMaterial({ specular: 0, ...options });
  const glossy = (options) =>
    new THREE.MeshPhongMaterial({ specular: 0x1c1c1c, shininess: 45, side: THREE.DoubleSide, ...options });
  const behindEdges = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  return {
    elastic: glossy({ vertexColors: THREE.VertexColors }),
    body: glossy({ color: 0xb9c4d4 }),
    link: glossy({ color: 0xb9c4d4, side: THREE.FrontSide }),
    // Only the far walls are drawn, so the camera always sees in.
    room: matte({ color: 0x515f75, side: THREE.BackSide, ...behindEdges }),
    tank: matte({ color: 0x2a3d56, side: THREE.BackSide, ...behindEdges }),
    container: matte({ color: 0x9db4d4, side: THREE.DoubleSide, transparent: true, opacity: 0.16, depthWrite: false }),
    obstacle: matte({ color: 0x7d8899, side: THREE.DoubleSide, ...behindEdges }),
    plane: matte({ color: 0x3b4657, ...behindEdges }),
    edge: new THREE.LineBasicMaterial({ color: 0x8fa3bf, transparent: true, opacity: 0.55 }),
    faint: new THREE.LineBasicMaterial({ color: 0x8fa3bf, transparent: true, opacity: 0.18 }),
  };
}

// Lines that show a fixture's outline and, on a plane or a smooth one, how it moves.
function makeLines(part, form, geometry, materials) {
  if (part.role === "plane") {
    const grid = new THREE.GridHelper(2, 20);
    const corner = (i) => new THREE.Vector3().fromArray(form.vertices, 3 * i);
    const u = corner(0).sub(corner(1)).normalize();
    const normal = new THREE.Vector3(...form.normal);
    grid.setRotationFromMatrix(new THREE.Matrix4().makeBasis(u, normal, u.clone().cross(normal)));
    grid.material = materials.faint;
    return grid;
  }
  const edges = new THREE.EdgesGeometry(geometry, 40);
  if (edges.attributes.position.count > 0 || part.role !== "room") {
    return new THREE.LineSegments(edges, materials.edge);
  }
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(
    { color: 0x8fa3bf, wireframe: true, transparent: true, opacity: 0.06, depthWrite: false }));
}

class Parts {
  constructor(film) {
    this.film = film;
    this.group = new THREE.Group();
    const materials = (this.materials = makeMaterials());
    this.meshes = film.parts.map((part) => {
      const form = film.forms[part.form];
      const elastic = form.modeCount > 0;
      const geometry = elastic ? makeGeometry(form) : (form.geometry ??= makeGeometry(form));
      const mesh = new THREE.Mesh(geometry, materials[elastic ? "elastic" : part.role]);
      mesh.castShadow = isMover(part) || part.role === "obstacle";
      mesh.receiveShadow = !isMover(part);
      mesh.frustumCulled = false;
      if (!isMover(part)) mesh.add(makeLines(part, form, geometry, materials));
      this.group.add(mesh);
      return mesh;
    });
  }

  setWorld(world) {
    this.world = world;
    this.meshes.forEach((mesh, i) => mesh.scale.setScalar(world.scales[i]));
    this.peak = this.findPeak();
  }

  // The largest displacement, looked for where the modal coordinates are largest.
  findPeak() {
    const { parts, forms, times, coordinateCount } = this.film;
    const { coordinates } = this.world;
    const moments = [];
    for (const part of parts) {
      const form = forms[part.form];
      for (let frame = 0; form.modeCount > 0 && frame < times.length; frame++) {
        const first = frame * coordinateCount + part.first;
        moments.push({ form, first, size: Math.hypot(...coordinates.subarray(first, first + form.modeCount)) });
      }
    }
    let peak = 0;
    for (const { form, first } of moments.sort((a, b) => b.size - a.size).slice(0, 16)) {
      const moved = displace(form, (mode) => coordinates[first + mode]);
      for (let i = 0; i < moved.length; i += 3) peak = Math.max(peak, lengthAt(moved, i));
    }
    return peak;
  }

  // The box around all that happens in the world. Planes have no part in it.
  bounds() {
    const box = new THREE.Box3();
    const reach = new THREE.Box3();
    this.film.times.forEach((_, frame) => {
      this.place(frame, frame, 0);
      this.meshes.forEach((mesh, i) => {
        const part = this.film.parts[i];
        if (part.role === "plane") return;
        mesh.updateMatrix();
        box.union(reach.copy(mesh.geometry.boundingBox).applyMatrix4(mesh.matrix));
      });
    });
    return box.isEmpty() ? box.expandByPoint(new THREE.Vector3()).expandByScalar(1) : box;
  }

  // Makes each plane reach beyond the box.
  stretchPlanes(box) {
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    this.place(0, 0, 0);
    this.meshes.forEach((mesh, i) => {
      if (this.film.parts[i].role !== "plane") return;
      mesh.scale.setScalar(1.2 * (mesh.position.distanceTo(center) + radius));
    });
  }

  // Many couple faces lie just inside a figure's true surface.
  setSeeThrough(transparent) {
    Object.assign(this.materials.link, { transparent, opacity: transparent ? 0.3 : 1 });
  }

  // The mean position of all bodies and links.
  centre() {
    const movers = this.meshes.filter((_, i) => isMover(this.film.parts[i]));
    const sum = movers.reduce((total, mesh) => total.add(mesh.position), new THREE.Vector3());
    return sum.divideScalar(Math.max(movers.length, 1));
  }

  place(frame, next, blend) {
    const { poses } = this.world;
    const position = new THREE.Vector3();
    const quaternion = new THREE.Quaternion();
    this.meshes.forEach((mesh, i) => {
      const [from, to] = [frame, next].map((at) => POSE * (at * this.meshes.length + i));
      mesh.position.fromArray(poses, from).lerp(position.fromArray(poses, to), blend);
      mesh.quaternion.fromArray(poses, from + 3).slerp(quaternion.fromArray(poses, to + 3), blend);
    });
  }

  // Shows the moment `blend` of the way from one frame to the next.
  show(frame, next, blend, gain) {
    this.place(frame, next, blend);
    const { parts, forms, coordinateCount } = this.film;
    const { coordinates, scales } = this.world;
    parts.forEach((part, i) => {
      const form = forms[part.form];
      if (form.modeCount === 0) return;
      const [from, to] = [frame, next].map((at) => at * coordinateCount + part.first);
      const moved = displace(form, (mode) =>
        (1 - blend) * coordinates[from + mode] + blend * coordinates[to + mode]);
      deform(this.meshes[i].geometry, form, moved, gain / scales[i], this.peak);
    });
  }

  legends() {
    if (this.film.coordinateCount === 0) return [];
    const marks = [0, 0.25, 1].map((share) => number(1e3 * share * this.peak, 2));
    return [RAMPS.deformation.legend("Deformation, mm", ...marks)];
  }
}

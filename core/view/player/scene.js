// The 3D view: renderer, lights and an orbiting camera. It draws only when asked to.

const MOST_SHADED_TRIANGLES = 300000; // Shadows draw every triangle twice.

class View {
  // Null without WebGL. Asking first spares the console three.js's error.
  static create(canvas, film, onChange) {
    const context = canvas.getContext("webgl", { alpha: true, antialias: true });
    return context && new View(canvas, context, film, onChange);
  }

  constructor(canvas, context, film, onChange) {
    this.renderer = new THREE.WebGLRenderer({ canvas, context, alpha: true });
    const triangles = film.parts.reduce((sum, part) => sum + film.forms[part.form].triangles.length / 3, 0);
    this.renderer.shadowMap.enabled = triangles < MOST_SHADED_TRIANGLES;
    this.camera = new THREE.PerspectiveCamera(32);
    this.camera.up.set(0, 0, 1);
    this.controls = new THREE.OrbitControls(this.camera, canvas);
    this.controls.screenSpacePanning = true;
    this.controls.enableKeys = false;
    this.controls.addEventListener("change", onChange);
    canvas.addEventListener("webglcontextrestored", onChange);

    this.sun = new THREE.DirectionalLight(0xffffff, 0.3);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(1024, 1024);
    this.sun.shadow.radius = 2;
    const sky = new THREE.HemisphereLight(0xffffff, 0x8890a0, 0.56);
    sky.position.set(0, 0, 1);
    const lamp = new THREE.DirectionalLight(0xffffff, 0.3);
    lamp.position.set(0.35, 0.1, 0);
    lamp.target.position.set(0, 0, -1);
    this.camera.add(lamp, lamp.target);

    this.parts = new Parts(film);
    this.flow = film.grid && new Flow(film);
    this.scene = new THREE.Scene().add(this.camera, this.sun, this.sun.target, sky, this.parts.group);
    if (this.flow) this.scene.add(this.flow.group);
  }

  setWorld(world) {
    // Each world has an origin of its own; the camera keeps its place in the scene.
    const origin = new THREE.Vector3(...world.origin);
    if (this.origin) this.shift(this.origin.sub(origin));
    this.origin = origin;
    this.parts.setWorld(world);
    this.flow?.setWorld(world);
    this.box = this.parts.bounds();
    this.parts.stretchPlanes(this.box);
    this.sphere = this.box.getBoundingSphere(new THREE.Sphere());

    const { center, radius } = this.sphere;
    this.sun.target.position.copy(center);
    this.sun.position.set(0.12, -0.2, 1).setLength(2 * radius).add(center);
    const reach = { left: -radius, right: radius, bottom: -radius, top: radius, near: radius / 2, far: 6 * radius };
    Object.assign(this.sun.shadow.camera, reach).updateProjectionMatrix();
  }

  shift(offset) {
    this.camera.position.add(offset);
    this.controls.target.add(offset);
  }

  // Backs away until every corner of the world's box is in sight. It faces a slice, if one shows.
  home() {
    this.resize();
    const directions = [[1, -0.35, 0.35], [0.3, -1, 0.35], [0.12, -0.75, 1]];
    const back = new THREE.Vector3(...(directions[this.flow?.slice?.axis] ?? [0.5, -1, 0.42])).normalize();
    const right = this.camera.up.clone().cross(back).normalize();
    const up = back.clone().cross(right);
    const slope = 0.93 * Math.tan((this.camera.fov * Math.PI) / 360);
    const half = this.box.getSize(new THREE.Vector3()).multiplyScalar(0.5);
    let distance = 0;
    for (let bits = 0; bits < 8; bits++) {
      const corner = new THREE.Vector3(...half.toArray().map((size, axis) => ((bits >> axis) & 1 ? size : -size)));
      const across = Math.max(Math.abs(corner.dot(up)), Math.abs(corner.dot(right)) / this.camera.aspect);
      distance = Math.max(distance, corner.dot(back) + across / slope);
    }
    this.controls.target.copy(this.sphere.center);
    this.camera.position.copy(this.sphere.center).addScaledVector(back, distance);
    this.controls.update();
  }

  resize() {
    const canvas = this.renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(ratio * size) || 1);
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
  }

  show({ frame, next, blend }, gain) {
    this.parts.setSeeThrough(Boolean(this.flow?.faces.visible));
    this.parts.show(frame, next, blend, gain);
    this.flow?.show(frame);
  }

  draw(follow) {
    if (follow) this.shift(this.parts.centre().sub(this.controls.target));
    this.resize();
    const distance = this.camera.position.distanceTo(this.controls.target);
    this.camera.near = distance / 50;
    this.camera.far = distance + 20 * this.sphere.radius;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }

  legends() {
    return [...this.parts.legends(), ...(this.flow?.legends() ?? [])];
  }
}

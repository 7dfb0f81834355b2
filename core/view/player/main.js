// The clock and the controls, which tie the 3D view and the plots together.

const SPEEDS = [0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 10, 100];
const SHORTEST_SHOW = 2; // s that a film takes at its first speed, at least.

class Player {
  constructor(film, onWorld) {
    Object.assign(this, { film, onWorld, times: film.times, time: 0, playing: false });
    this.duration = this.times[this.times.length - 1];
    this.view = View.create(byId("view"), film, () => this.redraw());
    const seek = (time) => this.seek(this.nearestFrame(time));
    this.energy = new TimePlot(byId("energy"), this.times, seek);
    this.force = new TimePlot(byId("force"), this.times, seek);
    this.fillControls();
    this.listen();
    this.setWorld(0);
    this.view?.home();
  }

  fillControls() {
    const { worlds, times, grid, coordinateCount, forceNames } = this.film;
    byId("no-webgl").hidden = Boolean(this.view);
    byId("view").hidden = byId("options").hidden = !this.view;
    byId("force").hidden = forceNames.length === 0;
    byId("gain-option").hidden = coordinateCount === 0;
    byId("slice-option").hidden = !grid;
    byId("faces-option").hidden = !grid || forceNames.length === 0;
    byId("scrub").max = times.length - 1;
    byId("play").disabled = times.length < 2;
    byId("world").append(...worlds.map(({ world, status }, i) =>
      new Option(status === "ok" ? world : `${world} (failed)`, i)));
    byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed)));
    byId("speed").value = Math.max(SPEEDS[0],
      ...SPEEDS.filter((speed) => speed <= 1 && speed * SHORTEST_SHOW <= this.duration));
    if (grid) {
      const { slices } = worlds[0].flow;
      byId("slice").append(...slices.map(({ axis }, i) => new Option(AXES.replace(AXES[axis], ""), i)),
        new Option("none", -1));
      byId("slice").value = liveliestSlice(slices, times.length);
    }
  }

  listen() {
    const on = (id, type, action) => byId(id).addEventListener(type, action);
    on("play", "click", () => this.setPlaying(!this.playing));
    on("scrub", "input", () => this.seek(byId("scrub").valueAsNumber));
    on("world", "change", () => this.setWorld(Number(byId("world").value)));
    on("home", "click", () => this.view.home());
    for (const id of ["gain", "slice", "field", "faces", "follow"]) on(id, "change", () => this.restyle());
    new ResizeObserver(() => this.redraw(true)).observe(byId("player"));
    addEventListener("keydown", (event) => {
      if (event.target.matches("button, input, select, summary")) return;
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) this.seek(this.nearestFrame(this.time) + step);
      else if (event.key === " ") this.setPlaying(!this.playing);
      else return;
      event.preventDefault();
    });
  }

  setWorld(index) {
    const world = this.film.worlds[index];
    byId("world").value = index;
    byId("failure").hidden = world.status === "ok";
    byId("failure").textContent = `Failed with status ${world.status}, and frozen since: ${world.advice}.`;
    byId("varied").replaceChildren(...world.varied.flatMap(([key, value]) =>
      [element("dt", "", key), element("dd", "", number(value, 4))]));
    this.energy.setSeries(energySeries(world, this.times));
    this.force.setSeries(seriesOf(this.film.forceNames, world.forces, this.times));
    this.view?.setWorld(world);
    this.restyle();
    this.onWorld(world.world);
  }

  restyle() {
    this.view?.flow?.choose(Number(byId("slice").value), byId("field").value, byId("faces").checked);
    byId("legends").replaceChildren(...(this.view?.legends() ?? []));
    this.redraw(true);
  }

  // The frames on both sides of a time. Couple faces cannot be blended, so a fluid shows frames.
  moment(time) {
    const later = this.times.findIndex((value) => value > time);
    const next = later < 0 ? this.times.length - 1 : later;
    const frame = later < 0 ? next : Math.max(next - 1, 0);
    const share = frame === next ? 0 : (time - this.times[frame]) / (this.times[next] - this.times[frame]);
    return { frame, next, share, blend: this.film.grid ? 0 : share };
  }

  nearestFrame(time) {
    const { frame, next, share } = this.moment(time);
    return share < 0.5 ? frame : next;
  }

  seek(frame) {
    this.time = this.times[clamp(frame, 0, this.times.length - 1)];
    this.setPlaying(false);
  }

  setPlaying(playing) {
    this.playing = playing && this.duration > 0;
    this.lastTick = null;
    byId("play").textContent = this.playing ? "Pause" : "Play";
    this.redraw(true);
  }

  // Nothing is drawn while nothing changes. A move of the camera alone leaves the parts as they are.
  redraw(changed = false) {
    this.changed ||= changed;
    this.request ??= requestAnimationFrame((now) => this.tick(now));
  }

  tick(now) {
    this.request = null;
    if (this.playing) {
      const passed = Math.min((now - (this.lastTick ?? now)) / 1000, 0.25) * Number(byId("speed").value);
      this.time = this.time >= this.duration ? 0 : Math.min(this.time + passed, this.duration);
      this.lastTick = now;
    }
    if (this.changed) {
      const moment = this.moment(this.time);
      byId("scrub").value = moment.frame;
      byId("clock").value = `${this.time.toFixed(clamp(3 - Math.floor(Math.log10(this.duration || 1)), 1, 9))} s`;
      this.view?.show(moment, Number(byId("gain").value));
      this.energy.draw(this.time, moment.frame);
      this.force.draw(this.time, moment.frame);
    }
    this.changed = false;
    this.view?.draw(byId("follow").checked);
    if (this.playing) this.redraw(true);
  }
}

function showFacts({ title, worlds, device, precision, notes, film }) {
  document.title = `${title} · Undula`;
  byId("title").textContent = title;
  byId("facts").textContent = `${counted(worlds, "world")} · ${device} · ${precision} precision`;
  const all = film?.coarsened ? [...notes, "large meshes are thinned here; `undula export` keeps every vertex"] : notes;
  byId("notes").hidden = all.length === 0;
  byId("notes").firstChild.textContent = counted(all.length, "warning");
  byId("notes").lastChild.append(...all.map((note) => element("li", "", note)));
}

const data = readData();
showFacts(data);
const filmed = data.film?.worlds.map(({ world }) => world) ?? [];
byId("player").hidden = filmed.length === 0;
byId("notes").open = filmed.length === 0;

const sweep = data.summary.total < 2 ? null : new Sweep(data.summary, data.folder, (world) => {
  if (filmed.includes(world)) player.setWorld(filmed.indexOf(world));
  return filmed.includes(world);
});
const player = filmed.length === 0 ? null : new Player(data.film, (world) => sweep?.mark(world));
if (sweep) new ResizeObserver(() => sweep.draw()).observe(byId("scatters"));
player?.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);

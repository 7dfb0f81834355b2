// An outcome against each varied parameter, a point for each world of the summary's sample.

const MOST_SCATTERS = 48;
const PICK_RADIUS = 16; // px

// A word that a POSIX shell takes literally, and the program not as an option.
function shellWord(text) {
  const word = text.startsWith("-") ? `./${text}` : text;
  return /^[\w./+,:@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

class Sweep {
  // `play` is given a world, and returns whether the player has it.
  constructor(summary, folder, play) {
    Object.assign(this, { summary, folder, play, rows: Array.from(summary.worlds, (_, row) => row) });
    const width = summary.varied.length + summary.outcomes.length;
    const column = (index) => this.rows.map((row) => summary.values[row * width + index]);
    this.outcomes = new Map(summary.outcomes.map((name, i) => [name, column(summary.varied.length + i)]));
    const [first, last] = ["first_energy", "last_energy"].map((name) => this.outcomes.get(name));
    if (first && last) this.outcomes.set("energy lost", first.map((value, row) => value - last[row]));

    const varies = (name) => new Set(this.outcomes.get(name)).size > 1;
    const choice = byId("outcome");
    choice.append(...[...this.outcomes.keys()].map((name) => new Option(name, name)));
    choice.value = ["max_strain", "last_energy"].find(varies) ?? summary.outcomes[0];
    choice.addEventListener("change", () => this.draw());

    const parameters = summary.varied.slice(0, MOST_SCATTERS).map((name, i) => [name, column(i)]);
    this.panels = (parameters.length > 0 ? parameters : [["world", [...summary.worlds]]]).map(([name, values]) => {
      const panel = { canvas: element("canvas"), values };
      panel.canvas.addEventListener("click", (event) => this.pick(panel, event));
      byId("scatters").append(element("figure", "", panel.canvas, element("figcaption", "", name)));
      return panel;
    });
    const shown = this.rows.length < summary.total ? `${this.rows.length.toLocaleString("en")} of ` : "";
    byId("shown").append(shown + counted(summary.total, "world"));
    if (summary.failed > 0) byId("shown").append(`; ${summary.failed.toLocaleString("en")} failed (×)`);
    if (summary.varied.length > MOST_SCATTERS) byId("shown").append(`; the first ${MOST_SCATTERS} parameters`);
    byId("sweep").hidden = false;
  }

  failed(row) {
    return this.summary.statuses[row] !== "ok";
  }

  mark(world) {
    this.marked = this.summary.worlds.indexOf(world);
    this.draw();
  }

  draw() {
    const outcome = this.outcomes.get(byId("outcome").value);
    // A failed world's outcome may be anything, so it is pinned to the edge of the others' range.
    const sound = outcome.filter((_, row) => !this.failed(row));
    const yAxis = new Axis(sound.length > 0 ? sound : outcome);
    const radius = this.rows.length > 300 ? 1.6 : 3.5;
    for (const panel of this.panels) {
      const frame = new Frame(panel.canvas, new Axis(panel.values, { mayBeLog: true }), yAxis);
      const height = (value) => (Number.isNaN(value) ? frame.top : clamp(frame.y(value), frame.top, frame.bottom));
      panel.points = this.rows.map((row) => [frame.x(panel.values[row]), height(outcome[row])]);
      const { pen } = frame;
      const circle = ([x, y], size) => {
        pen.beginPath();
        pen.arc(x, y, size, 0, 2 * Math.PI);
      };
      Object.assign(pen, { fillStyle: SERIES[0] + (radius < 2 ? "70" : "d0"), strokeStyle: FAILED, lineWidth: 1.5 });
      for (const row of this.rows.filter((index) => !this.failed(index))) {
        circle(panel.points[row], radius);
        pen.fill();
      }
      pen.beginPath();
      for (const [x, y] of panel.points.filter((_, row) => this.failed(row))) {
        for (const side of [-3, 3]) {
          pen.moveTo(x - 3, y - side);
          pen.lineTo(x + 3, y + side);
        }
      }
      pen.stroke();
      if (this.marked >= 0) {
        Object.assign(pen, { strokeStyle: SERIES[1], lineWidth: 2 });
        circle(panel.points[this.marked], 6);
        pen.stroke();
      }
    }
  }

  pick(panel, { offsetX, offsetY }) {
    const distances = panel.points.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY) || 0);
    const row = distances.indexOf(Math.min(...distances));
    if (distances[row] > PICK_RADIUS) return;
    const world = this.summary.worlds[row];
    const name = byId("outcome").value;
    const state = this.failed(row) ? `failed: ${this.summary.statuses[row]}` : `has ${name} ${number(this.outcomes.get(name)[row], 4)}`;
    const [text, command] = byId("picked").children;
    text.textContent = `World ${world} ${state}. ${this.play(world) ? "It is in the player, and this replays it:" : "To play it, run"}`;
    command.textContent = `undula view ${shellWord(this.folder)} --world ${world}`;
    this.mark(world);
  }
}

// Axes on a 2D canvas, and plots against time with a cursor.

class Axis {
  // Positive values that span decades get a logarithmic scale, where `mayBeLog` allows it.
  constructor(values, { mayBeLog = false, margin = 0.05 } = {}) {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) {
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    if (low > high) [low, high] = [0, 0];
    this.log = mayBeLog && low > 0 && high >= 50 * low;
    [low, high] = [this.warp(low), this.warp(high)];
    const flat = high - low <= 1e-9 * Math.abs(high);
    const pad = flat ? Math.abs(high) / 10 || 1 : margin * (high - low);
    [this.low, this.high] = [low - pad, high + pad];
  }

  warp(value) {
    return this.log ? Math.log10(value) : value;
  }

  share(value) {
    return (this.warp(value) - this.low) / (this.high - this.low);
  }

  // About `count` round values, each with its label.
  ticks(count) {
    const rough = (this.high - this.low) / count;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = this.log ? Math.ceil(rough) : power * [1, 2, 5, 10].find((n) => n * power >= 0.8 * rough);
    const ticks = [];
    for (let n = Math.ceil(this.low / step - 1e-9); n <= this.high / step + 1e-9; n++) {
      ticks.push(this.log ? 10 ** (n * step) : n * step);
    }
    return ticks.map((value) => [value, number(value, 12)]);
  }
}

// Clears a canvas, draws its axes, and converts between values and CSS pixels.
class Frame {
  constructor(canvas, xAxis, yAxis, unit = "") {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = (this.pen = canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const yTicks = yAxis.ticks(Math.max(3, height / 40));
    const left = 8 + Math.max(24, ...yTicks.map(([, label]) => pen.measureText(label).width));
    Object.assign(this, { xAxis, yAxis, left, right: width - 14, top: 8, bottom: height - 20 });

    const label = (text, x, y, align) => {
      Object.assign(pen, { fillStyle: "#94a1b3", textAlign: align, textBaseline: "middle" });
      pen.fillText(text, x, y);
      pen.fillStyle = "#252e3b";
    };
    for (const [value, text] of yTicks) {
      label(text, left - 6, this.y(value), "right");
      pen.fillRect(left, Math.round(this.y(value)), this.right - left, 1);
    }
    for (const [value, text] of xAxis.ticks(Math.max(2, width / 80))) {
      label(text + unit, this.x(value), this.bottom + 11, "center");
      pen.fillRect(Math.round(this.x(value)), this.top, 1, this.bottom - this.top);
    }
  }

  x(value) {
    return this.left + this.xAxis.share(value) * (this.right - this.left);
  }

  y(value) {
    return this.bottom - this.yAxis.share(value) * (this.bottom - this.top);
  }
}

class TimePlot {
  // Dragging over it calls `onSeek` with a time.
  constructor(card, times, onSeek) {
    this.times = times;
    this.canvas = card.querySelector("canvas");
    this.key = card.querySelector("p");
    const seek = (event) => {
      if (!(event.buttons & 1) || !this.frame) return;
      const { left, right } = this.frame;
      onSeek(((event.offsetX - left) / (right - left)) * times[times.length - 1]);
    };
    this.canvas.addEventListener("pointerdown", seek);
    this.canvas.addEventListener("pointermove", seek);
  }

  // Each series has a name and a value for each frame.
  setSeries(series) {
    this.series = series;
    this.xAxis = new Axis(this.times, { margin: 0 });
    this.yAxis = new Axis([0, ...series.flatMap(({ values }) => values)]);
    this.readings = series.map(() => element("b"));
    this.key.replaceChildren(...series.map(({ name }, i) => swatch(SERIES[i], name, ": ", this.readings[i])));
  }

  draw(time, index) {
    const frame = (this.frame = new Frame(this.canvas, this.xAxis, this.yAxis, " s"));
    const { pen } = frame;
    Object.assign(pen, { lineWidth: 1.5, lineJoin: "round" });
    for (let i = this.series.length - 1; i >= 0; i--) {
      const { values } = this.series[i];
      pen.strokeStyle = pen.fillStyle = SERIES[i];
      pen.beginPath();
      values.forEach((value, at) => pen.lineTo(frame.x(this.times[at]), frame.y(value)));
      pen.stroke();
      pen.beginPath();
      pen.arc(frame.x(this.times[index]), frame.y(values[index]), 3, 0, 2 * Math.PI);
      pen.fill();
      const isRounding = Math.abs(values[index]) < 1e-9 * (this.yAxis.high - this.yAxis.low);
      this.readings[i].textContent = number(isRounding ? 0 : values[index]);
    }
    pen.fillStyle = "#e3e9f1aa";
    pen.fillRect(frame.x(time) - 0.5, frame.top, 1, frame.bottom - frame.top);
  }
}

// Takes the columns of a [frame][column] array.
function seriesOf(names, values, times) {
  return names.map((name, column) => ({ name, values: times.map((_, frame) => values[frame * names.length + column]) }));
}

function energySeries(world, times) {
  const parts = seriesOf(["kinetic", "elastic", "gravitational"], world.energies, times);
  const total = times.map((_, frame) => parts.reduce((sum, { values }) => sum + values[frame], 0));
  return [...parts, { name: "total", values: total }];
}

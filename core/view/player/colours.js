// Colour ramps, and their legends.

class Ramp {
  constructor(...stops) {
    this.stops = stops;
    const colours = stops.map((stop) => new THREE.Color(stop));
    this.table = Array.from({ length: 256 }, (_, i) => {
      const place = (i / 255) * (colours.length - 1);
      const below = Math.min(Math.floor(place), colours.length - 2);
      return colours[below].clone().lerp(colours[below + 1], place - below);
    });
  }

  at(share) {
    return this.table[Math.round(255 * clamp(share || 0, 0, 1))];
  }

  legend(title, ...marks) {
    const bar = element("div", "ramp");
    bar.style.background = `linear-gradient(to right, ${this.stops.join()})`;
    const ends = element("div", "ends", ...marks.map((mark) => element("span", "", mark)));
    return element("div", "", title, bar, ends);
  }
}

const RAMPS = {
  deformation: new Ramp("#3f83e0", "#35c3c9", "#b5e05a", "#ffc53d", "#ff5a3c"),
  speed: new Ramp("#131c38", "#3b3f9e", "#8b4bb8", "#e8608c", "#ffb07a", "#fff6d6"),
  pressure: new Ramp("#b8e6ff", "#2f7fd6", "#151b28", "#d6493a", "#ffe0b0"),
};

const SERIES = ["#58b0ff", "#ffb347", "#5fd3a0", "#e3e9f1"];
const SAMPLED = "#ffc233";
const INTERPOLATED = "#2fb8b0";
const FAILED = "#ff7b72";

// The figures in which the reader turns the axis. Angles are in degrees, from -90 to 90.
"use strict";

const GRAPH = { middle: 158, perDegree: 1.36, floor: 212, height: 195 }; // in the units of its viewBox

for (const figure of document.querySelectorAll("[data-dial]")) {
  const { points, objectives, principal } = JSON.parse(figure.dataset.dial);
  const [cloud, curves, slider] = [".cloud", ".curves", "input"].map((part) => figure.querySelector(part));

  const direction = (angle) => [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const dot = (x, u) => x[0] * u[0] + x[1] * u[1];
  const terms = {
    square: (x, u) => dot(x, u) ** 2,
    absolute: (x, u) => Math.abs(dot(x, u)),
    distance: (x, u) => dot(x, [-u[1], u[0]]) ** 2,
  };
  const mean = (key, angle) => points.reduce((sum, x) => sum + terms[key](x, direction(angle)), 0) / points.length;

  const angles = Array.from({ length: 181 }, (_, i) => i - 90);
  const zoom = 95 / Math.max(...points.map((x) => Math.hypot(...x)));
  const top = Math.max(...objectives.map((key) => mean(key, principal)));
  const inCloud = ([x, y]) => [x * zoom, -y * zoom];
  const inCurves = (angle, value) => [GRAPH.middle + angle * GRAPH.perDegree, GRAPH.floor - (GRAPH.height * value) / top];
  const path = (kind, ...corners) => `<path class="${kind}" d="M${corners.join("L")}"/>`;
  const disc = (kind, [x, y], r) => `<circle class="${kind}" cx="${x}" cy="${y}" r="${r}"/>`;
  const degrees = (angle) => `${angle}°`.replace("-", "−");
  const label = (text, [x, y], dx, dy) => `<text x="${x + dx}" y="${y + dy}">${text}</text>`;

  const power = 10 ** Math.floor(Math.log10(top));
  const tick = [0.2, 0.5, 1, 2].map((factor) => factor * power).find((step) => top / step <= 5);
  const levels = Array.from({ length: Math.floor(top / tick) + 1 }, (_, i) => Number((i * tick).toPrecision(3)));
  const backdrop = [
    ...levels.map((level) => path("grid", inCurves(-90, level), inCurves(90, level))),
    ...levels.map((level) => label(level, inCurves(-90, level), -18, 4)),
    ...[-90, -45, 0, 45, 90].map((angle) => label(degrees(angle), inCurves(angle, 0), 0, 19)),
    ...objectives.map((key, i) => path(`curve series-${i + 1}`, ...angles.map((a) => inCurves(a, mean(key, a))))),
  ];

  function turnTo(anywhere) {
    const angle = Math.abs(anywhere) <= 90 ? anywhere : anywhere - 180 * Math.round(anywhere / 180);
    const u = direction(angle);
    const along = (length) => [length * u[0], -length * u[1]];
    const foot = (x) => along(dot(x, u) * zoom);
    cloud.innerHTML = [
      path("grid", [-145, 0], [145, 0]),
      path("grid", [0, -115], [0, 115]),
      path("axis", along(-200), along(200)),
      ...points.map((x) => path(objectives.includes("distance") ? "drop series-2" : "drop", inCloud(x), foot(x))),
      disc("handle", along(112), 7),
      ...points.map((x) => disc("", inCloud(x), 3.6) + disc("series-1", foot(x), 2.6)),
    ].join("");
    curves.innerHTML = [
      path("cursor", inCurves(angle, 0), inCurves(angle, top * 1.05)),
      ...backdrop,
      ...objectives.map((key, i) => disc(`series-${i + 1}`, inCurves(angle, mean(key, angle)), 5)),
    ].join("");
    slider.value = angle;
    figure.querySelector(".angle").value = degrees(angle.toFixed(1));
    for (const key of objectives) figure.querySelector(`[name=${key}]`).value = mean(key, angle).toFixed(3);
  }

  // A finger turns the axis by a tap, or by a drag that starts sideways. Any other swipe scrolls the page.
  function follow(picture, angleAt) {
    let start = null;
    const move = (event) =>
      turnTo(angleAt(new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse())));
    picture.addEventListener("pointerdown", (event) => {
      picture.setPointerCapture(event.pointerId);
      start = event;
    });
    picture.addEventListener("pointermove", (event) => {
      if (!picture.hasPointerCapture(event.pointerId)) return;
      const isUpright = start && Math.abs(event.clientY - start.clientY) >= Math.abs(event.clientX - start.clientX);
      if (event.pointerType === "touch" && isUpright) return;
      start = null;
      move(event);
    });
    picture.addEventListener("pointerup", (event) => picture.hasPointerCapture(event.pointerId) && move(event));
  }

  follow(cloud, ({ x, y }) => (Math.atan2(-y, x) * 180) / Math.PI);
  follow(curves, ({ x }) => Math.max(-90, Math.min(90, (x - GRAPH.middle) / GRAPH.perDegree)));
  slider.addEventListener("input", () => turnTo(slider.valueAsNumber));
  figure.querySelector("button").addEventListener("click", () => turnTo(principal));
  addEventListener("pageshow", () => turnTo(slider.valueAsNumber)); // after Back, the browser restores the slider
  turnTo(slider.valueAsNumber);
}

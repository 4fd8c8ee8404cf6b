// Draws the map's arrows between the cards, wherever the browser has put them, and lights what a theorem rests on.
"use strict";

for (const map of document.querySelectorAll("[data-arrows]")) {
  const arrows = JSON.parse(map.dataset.arrows);
  const cards = new Map([...map.querySelectorAll(".card")].map((card) => [card.dataset.name, card]));
  const bands = [...map.querySelectorAll(".band")];
  const canvas = map.querySelector(".arrows");
  const legend = map.querySelector(".legend");
  let chosen = null;

  function box(card) {
    const [left, top] = [card.offsetLeft, card.offsetTop];
    const [right, bottom] = [left + card.offsetWidth, top + card.offsetHeight];
    return { left, top, right, bottom, x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  function across(from, to) {
    const way = Math.sign(to.x - from.x);
    const [start, end] = way > 0 ? [from.right, to.left - 1] : [from.left, to.right + 1];
    const middle = (start + end) / 2;
    return `M${start},${from.y}C${middle},${from.y} ${middle},${to.y} ${end},${to.y}m${-6 * way},-4l${6 * way},4l${-6 * way},4`;
  }

  // In each row on the way, the arrow takes the nearest opening. Arrows keep apart by their clearance.
  function down(from, to, between, clearance) {
    const lean = Math.max(-40, Math.min(40, (to.x - from.x) / 5));
    let [x, y] = [from.x + lean, from.bottom];
    let route = `M${x},${y}`;
    const curveTo = (nextX, nextY) => {
      route += `C${x},${(y + nextY) / 2} ${nextX},${(y + nextY) / 2} ${nextX},${nextY}`;
      [x, y] = [nextX, nextY];
    };
    for (const top of [...new Set(between.map((other) => other.top))].sort((a, b) => a - b)) {
      const row = between.filter((other) => other.top === top);
      const aim = y === from.bottom ? (x + to.x) / 2 + 1 : x;
      const openings = [aim, ...row.flatMap((other) => [other.left - clearance, other.right + clearance])]
        .filter((at) => row.every((other) => at <= other.left - clearance || at >= other.right + clearance))
        .sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim));
      curveTo(openings[0], top);
      curveTo(x, row[0].bottom);
    }
    curveTo(to.x - lean, to.top - 7);
    return `${route}v6m-4,-6l4,6l4,-6`;
  }

  function draw() {
    const boxes = [...cards.values()].map(box);
    const isNarrow = map.offsetWidth < 600;
    const paths = arrows.map(([used, user, isImplied], i) => {
      const [from, to] = [box(cards.get(used)), box(cards.get(user))];
      const [first, last] = [used, user].map((name) => bands.indexOf(cards.get(name).closest(".band")));
      const path = document.createElementNS(canvas.namespaceURI, "path");
      const between = boxes.filter((other) => other.top > from.bottom && other.bottom < to.top);
      const isCramped = isNarrow && between.length > 0;
      const lane = i % 3;
      const clearance = isNarrow ? 5 + 2.5 * lane : 7 + 4 * lane;
      path.setAttribute("d", to.top > from.bottom ? down(from, to, between, clearance) : across(from, to));
      path.classList.toggle("remote", isImplied || isCramped || last - first > 1);
      return path;
    });
    canvas.replaceChildren(...paths);
    light(chosen);
  }

  // The light stays on the chosen theorem until another is chosen, so that the reader can scroll.
  function light(name) {
    chosen = name;
    const prerequisites = reach(name, arrows.map(([used, user]) => [user, used]));
    const dependants = reach(name, arrows);
    for (const [other, card] of cards) {
      card.classList.toggle("chosen", other === name);
      card.classList.toggle("prerequisite", prerequisites.has(other));
      card.classList.toggle("dependant", dependants.has(other));
    }
    arrows.forEach(([used, user], i) => {
      const { classList } = canvas.children[i];
      classList.toggle("prerequisite", user === name || (prerequisites.has(user) && !classList.contains("remote")));
      classList.toggle("dependant", used === name);
    });
    legend.hidden = !name;
    if (!name) return;
    const { href, dataset } = cards.get(name);
    Object.assign(legend.querySelector(".chosen"), { href, textContent: `Open ${dataset.label}` });
    legend.querySelector(".prerequisite").textContent = `rests on ${count(prerequisites)}`;
    legend.querySelector(".dependant").textContent = `leads to ${count(dependants)}`;
  }

  const count = ({ size }) => (size === 1 ? "1 theorem" : `${size} theorems`);

  // Every theorem to which some chain of these steps leads from the start.
  function reach(start, steps) {
    const reached = new Set([start]);
    for (const name of reached) {
      for (const [from, to] of steps) if (from === name) reached.add(to);
    }
    reached.delete(start);
    return reached;
  }

  // A reader who has scrolled up from the chosen card is looking at what it rests on.
  const isTracing = () => chosen && cards.get(chosen).getBoundingClientRect().top > innerHeight;

  for (const [name, card] of cards) {
    let isFirstTap = false;
    card.addEventListener("pointermove", ({ pointerType, movementX, movementY }) => {
      const hasMoved = pointerType === "mouse" && (movementX || movementY); // and not the page under it
      if (hasMoved && name !== chosen && !isTracing()) light(name);
    });
    card.addEventListener("pointerdown", ({ pointerType }) => (isFirstTap = pointerType !== "mouse" && name !== chosen));
    card.addEventListener("click", (event) => {
      if (isFirstTap) event.preventDefault();
      isFirstTap = false;
      light(name);
    });
    card.addEventListener("focus", () => card.matches(":focus-visible") && light(name));
  }
  legend.querySelector("button").addEventListener("click", () => light(null));
  addEventListener("keydown", ({ key }) => key === "Escape" && light(null));
  draw();
  new ResizeObserver(draw).observe(map);
  document.fonts.ready.then(draw);
}

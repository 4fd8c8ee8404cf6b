// Draws the map's arrows between the cards, wherever the browser has put them.
"use strict";

for (const map of document.querySelectorAll("[data-arrows]")) {
  const arrows = JSON.parse(map.dataset.arrows);
  const cards = new Map([...map.querySelectorAll(".card")].map((card) => [card.dataset.name, card]));
  const bands = [...map.querySelectorAll(".band")];
  const canvas = map.querySelector(".arrows");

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
      const isRoute = [first, last].some((band) => bands[band].children.length > 1);
      const isCramped = isNarrow && between.length > 0 && !isRoute;
      path.setAttribute("d", to.top > from.bottom ? down(from, to, between, (isNarrow ? 5 : 7) + (isNarrow ? 2.5 : 4) * (i % 3)) : across(from, to));
      path.classList.toggle("remote", isImplied || isCramped || last - first > 1);
      return path;
    });
    canvas.replaceChildren(...paths);
  }

  function light(name) {
    const near = new Set();
    arrows.forEach(([used, user], i) => {
      if (canvas.children[i].classList.toggle("lit", used === name || user === name)) near.add(used).add(user);
    });
    for (const [other, card] of cards) card.classList.toggle("lit", near.has(other));
  }

  for (const [name, card] of cards) {
    for (const event of ["pointerenter", "focus"]) card.addEventListener(event, () => light(name));
    for (const event of ["pointerleave", "blur"]) card.addEventListener(event, () => light(null));
  }
  draw();
  new ResizeObserver(draw).observe(map);
  document.fonts.ready.then(draw);
}

// Shrinks a formula or a matrix that cannot break, and is wider than its line, until all of it shows.
"use strict";

{
  const MARGIN = 0.97; // text does not shrink quite in proportion
  const unbreakable = [...document.querySelectorAll(".piece, .matrix")];

  function roomFor(element) {
    const line = element.parentElement;
    const { display, paddingLeft, paddingRight } = getComputedStyle(line);
    return display === "inline" ? roomFor(line) : line.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  }

  function fit() {
    for (const element of unbreakable) element.style.removeProperty("--fit");
    const sizes = unbreakable.map((element) => [element, element.offsetWidth, roomFor(element)]);
    for (const [element, width, room] of sizes) {
      if (width > room + 1) element.style.setProperty("--fit", (MARGIN * room) / width);
    }
  }

  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  fit();
}

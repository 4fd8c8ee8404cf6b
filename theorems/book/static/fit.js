// Shrinks a formula or a matrix that cannot break, and is wider than its line, until all of it shows.
"use strict";

{
  const MARGIN = 0.97; // text does not shrink quite in proportion
  const unbreakable = [...document.querySelectorAll(".piece, .matrix")];

  function roomFor(element) {
    const line = element.closest(".display, .values, .step, .card, h1, p, li, figure, main, nav");
    const { paddingLeft, paddingRight } = getComputedStyle(line);
    return line.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  }

  function fit() {
    for (const element of unbreakable) element.style.removeProperty("--fit");
    const factors = unbreakable.map((element) => (MARGIN * roomFor(element)) / element.offsetWidth);
    unbreakable.forEach((element, i) => {
      if (factors[i] < 1) element.style.setProperty("--fit", factors[i]);
    });
  }

  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  fit();
}

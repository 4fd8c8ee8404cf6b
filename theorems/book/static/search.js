// On the index, shows the pages that have every word in the search box, the best first.
"use strict";

for (const list of document.querySelectorAll("#entries")) {
  const box = document.querySelector("[name=q]");
  // "Eckart–Young", "eckart_young" and "eckart young" are alike, and so are "σ₁" and "σ1".
  const wordsOf = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const entries = [...list.children].map((item) => {
    const { name, knownAs, text } = item.dataset;
    const names = [name, knownAs].map((each) => wordsOf(each).join(" "));
    return { item, names, heading: wordsOf(`${knownAs} ${item.textContent}`), text: wordsOf(text) };
  });

  function search() {
    const asked = wordsOf(box.value);
    const hasAll = (words) => asked.every((start) => words.some((word) => word.startsWith(start)));
    const named = entries.filter(({ names }) => asked.length > 0 && names.includes(asked.join(" ")));
    const headed = entries.filter(({ heading }) => hasAll(heading));
    const mentioned = entries.filter(({ heading, text }) => hasAll([...heading, ...text]));
    const found = new Set([...named, ...headed, ...mentioned]);
    list.replaceChildren(...[...found].map(({ item }) => item));
    const count = found.size === 1 ? "1 page has" : `${found.size || "No"} pages have`;
    document.querySelector("#found").textContent = asked.length ? `${count} “${box.value}”.` : "";
  }

  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", search);
  addEventListener("pageshow", search);
  search();
}

// Gives each command, and each file that a chapter asks the reader to save, a button that copies it.
"use strict";

for (const block of document.querySelectorAll(".command, .essay .python")) {
  const code = block.querySelector("code, pre");
  const button = document.createElement("button");
  button.textContent = "Copy";
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code); // a page that is served over plain HTTP has no clipboard
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  block.append(button);
}

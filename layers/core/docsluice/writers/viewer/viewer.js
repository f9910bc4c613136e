// Each picture is stored once, however often it is shown.
const assets = JSON.parse(document.getElementById("assets").content.textContent);
for (const image of document.querySelectorAll("img[data-asset]")) {
  if (Object.hasOwn(assets, image.dataset.asset)) image.src = assets[image.dataset.asset];
}

// Choosing a block on either side marks it on both, and brings the other side to it.
function choose(event) {
  const chosen = event.target.closest("[data-block]");
  if (!chosen) return;
  for (const marked of document.querySelectorAll(".chosen")) marked.classList.remove("chosen");
  const twins = [...document.querySelectorAll(`[data-block="${chosen.dataset.block}"]`)];
  for (const twin of twins) twin.classList.add("chosen");
  twins.find((twin) => twin.tagName !== chosen.tagName)?.scrollIntoView({ block: "center" });
}
document.addEventListener("click", choose);
document.addEventListener("focusin", choose);

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

// Each picture is stored once, however often it is shown.
const assets = JSON.parse(one("#assets").content.textContent);
for (const image of all("img[data-asset]")) {
  if (Object.hasOwn(assets, image.dataset.asset)) image.src = assets[image.dataset.asset];
}

function mark(...elements) {
  for (const marked of all(".chosen")) marked.classList.remove("chosen");
  for (const element of elements) element?.classList.add("chosen");
}

function bringIntoView(element) {
  const isTall = element?.getBoundingClientRect().height > element?.closest("section").clientHeight;
  element?.scrollIntoView({ block: isTall ? "start" : "center", inline: "nearest" });
}

// Choosing a block or a row on either side marks it on both, and brings the other side to it.
function choose(target) {
  const owner = target.closest("[data-block]");
  if (!owner || target.closest(".chunk")) return;
  const block = `[data-block="${owner.dataset.block}"]`;
  const row = target.closest("[data-row]")?.dataset.row;
  const page = `[data-page="${target.closest("[data-page]")?.dataset.page}"]`;
  const onPage = one(`figure${page} rect${block}[data-row="${row}"]`) ?? one(`figure${page} rect${block}[tabindex]`);
  const article = one(`article${block}`);
  const inText = one(`article${block} tr[data-row="${row}"]`) ?? (article.matches(page) ? article : null);
  const shown = inText ?? article.querySelector(`tr${page}`) ?? article;
  mark(onPage, shown);
  bringIntoView(owner === article ? (onPage ?? one(`figure${page}`)) : shown);
}

function goTo(pageKey, text, box) {
  const page = `[data-page="${pageKey}"]`;
  text ??= one(`article${page}, article tr${page}`);
  mark(box, text);
  if (box) bringIntoView(box);
  else one(`figure${page}`)?.scrollIntoView();
  text?.scrollIntoView();
  return text ?? one(`figure${page}`);
}

document.addEventListener("click", ({ target }) => {
  const { warning, page, to } = target.closest("button[data-warning]")?.dataset ?? {};
  if (warning) goTo(page, one(`article[data-block="${to}"]`), one(`rect[data-warning="${warning}"]`));
  else choose(target);
});
// Only for the keyboard: a click on a row focuses its whole table first.
document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && choose(target));
document.addEventListener("keydown", ({ key, target }) => key === "Enter" && choose(target));

one("#go")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const { part, page } = event.target.elements;
  page.setCustomValidity(goTo(`${part.value}-${page.valueAsNumber}`) ? "" : "Nothing stands on that page.");
  page.reportValidity();
});
one("#go")?.addEventListener("input", ({ currentTarget }) => currentTarget.elements.page.setCustomValidity(""));

// Zooming and turning keep the page that is in view.
function redraw(change) {
  const top = one("#pages").getBoundingClientRect().top;
  const current = all("figure").find((figure) => figure.getBoundingClientRect().bottom > top + 40);
  change();
  if (one("rect.chosen")?.closest("figure") === current) bringIntoView(one("rect.chosen"));
  else current?.scrollIntoView();
}

let zoom = 1;
let turns = 0;
function zoomBy(factor) {
  zoom = Math.min(Math.max(zoom * factor, 0.25), 8);
  redraw(() => one("#pages").style.setProperty("--zoom", zoom));
}
function turn() {
  turns = (turns + 1) % 4;
  for (const svg of all("#pages svg")) {
    const [width, height] = ["width", "height"].map((side) => svg.querySelector("image")[side].baseVal.value);
    const [left, top] = [[0, 0], [-height, 0], [-width, -height], [0, -width]][turns];
    svg.setAttribute("viewBox", [left, top, ...(turns % 2 ? [height, width] : [width, height])].join(" "));
    svg.firstChild.setAttribute("transform", `rotate(${90 * turns})`);
  }
}
one("#zoom-in")?.addEventListener("click", () => zoomBy(1.25));
one("#zoom-out")?.addEventListener("click", () => zoomBy(0.8));
one("#turn")?.addEventListener("click", () => redraw(turn));

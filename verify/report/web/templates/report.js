"use strict";
const form = document.getElementById("filters");
const search = document.getElementById("search");
const file = document.getElementById("file");
const shown = document.getElementById("shown");
const texts = new WeakMap();

// A long report holds most of its runs as text. They are built when they are needed, or else bit by bit.
const deferred = new Set(document.querySelectorAll(".run > noscript"));

function build(run) {
  if (deferred.delete(run)) run.outerHTML = run.textContent;
}

function buildSome() {
  const until = performance.now() + 25;
  for (const run of deferred) {
    if (performance.now() > until) return setTimeout(buildSome, 10);
    build(run);
  }
}

const buildAll = () => deferred.forEach(build);

// Spacing, case and the alphabets of typeset mathematics do not count in a search.
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("−", "-").replace(/\s/g, "");

function textOf(element) {
  if (!element) return "";
  if (!texts.has(element)) texts.set(element, fold(`${element.dataset.latex ?? ""}\0${element.textContent}`));
  return texts.get(element);
}

// Shows the elements that `keep` accepts, and says how many they are.
function sift(parent, selector, keep) {
  let count = 0;
  for (const element of parent.querySelectorAll(selector)) {
    const kept = Boolean(keep(element));
    if (element.hidden === kept) element.hidden = !kept;
    count += kept;
  }
  return count;
}

function filter() {
  const verdicts = new Set([...form.querySelectorAll("input:checked")].map((box) => box.value));
  const words = search.value.split(/\s+/).map(fold).filter(Boolean);
  const isNarrowed = Boolean(verdicts.size || words.length);
  if (!isNarrowed && !file.value && !shown.textContent) return;
  buildAll();
  let count = 0;
  const hasWords = (...parts) => words.every((word) => parts.some((part) => textOf(part).includes(word)));
  const inFile = (anchor) => !file.value || file.value === anchor;
  const matches = (step, around) =>
    (!verdicts.size || verdicts.has(step.dataset.verdict)) && hasWords(step, around);
  const siftSteps = (parent, title) => {
    const kept = sift(parent, ".step", (step) => matches(step, title));
    count += kept;
    return kept;
  };
  const keepPassage = (passage) => {
    const text = passage.querySelector(".formula");
    return siftSteps(passage, verdicts.size ? text : null) || (!verdicts.size && hasWords(text));
  };
  const keepGroup = (group) =>
    sift(group, ".run", (run) => {
      const kept = run.querySelector(".passage")
        ? sift(run, ".passage", keepPassage)
        : siftSteps(run, group.querySelector("h4"));
      run.style.setProperty("--rows", kept);
      return kept;
    });
  sift(document, ".concern", (section) => sift(section, ".finding", (card) => inFile(card.dataset.file) && matches(card)));
  sift(document, ".file", (section) => inFile(section.id) && sift(section, ".group", keepGroup));
  sift(document, "nav", () => !isNarrowed && !file.value);
  document.body.classList.toggle("filtered", isNarrowed);
  shown.textContent = isNarrowed || file.value ? `${count} of ${shown.dataset.total} steps` : "";
}

// Brings the element that the address names into sight, even if it is filtered out or not yet built.
function reveal() {
  const name = location.hash.slice(1);
  if (!name) return;
  const wasBuilt = document.getElementById(name);
  if (!wasBuilt) build([...deferred].find((run) => run.textContent.includes(` id="${name}"`)));
  const target = document.getElementById(name);
  if (!target || (wasBuilt && !target.closest("[hidden]"))) return;
  form.reset();
  filter();
  target.classList.add("open");
  target.scrollIntoView();
}

function clicked(event) {
  const button = event.target.closest(".paste button");
  if (button) {
    getSelection().selectAllChildren(button.previousElementSibling);
    navigator.clipboard?.writeText(button.previousElementSibling.textContent).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Selected"),
    );
  }
  // A mark opens its note where it stands, without a jump.
  const mark = event.target.closest(".file a.mark");
  const note = mark && document.getElementById(mark.hash.slice(1));
  if (note && !note.hidden && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    mark.setAttribute("aria-expanded", note.classList.toggle("open"));
  }
}

document.body.classList.add("scripted");
for (const control of [form, ...document.querySelectorAll(".paste button")]) control.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("click", clicked);
addEventListener("hashchange", reveal);
addEventListener("beforeprint", buildAll);
addEventListener("pageshow", () => {
  filter();
  reveal();
  setTimeout(buildSome, 100);
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

"use strict";
const form = document.getElementById("filters");
const search = document.getElementById("search");
const file = document.getElementById("file");
const shown = document.getElementById("shown");
const total = shown.textContent;
const texts = new WeakMap();

// Spacing, case and the alphabets of typeset mathematics do not count in a search.
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("−", "-").replace(/\s/g, "");

function textOf(element) {
  if (!element) return "";
  if (!texts.has(element)) texts.set(element, fold(`${element.dataset.latex ?? ""}\0${element.textContent}`));
  return texts.get(element);
}

// Shows each element in which `count` finds a step to show, and adds up those steps.
function sift(elements, count) {
  let sum = 0;
  for (const element of elements) {
    const kept = Number(count(element));
    if (element.hidden === kept > 0) element.hidden = !kept;
    sum += kept;
  }
  return sum;
}

function filter() {
  const verdicts = new Set([...form.querySelectorAll("input:checked")].map((box) => box.value));
  const words = search.value.split(/\s+/).map(fold).filter(Boolean);
  const matches = (step, title) =>
    (!verdicts.size || verdicts.has(step.dataset.verdict)) &&
    words.every((word) => title.includes(word) || textOf(step).includes(word));
  const inGroup = (group) => {
    const title = textOf(group.querySelector(":scope > h4"));
    return sift(group.querySelectorAll(":scope > .steps"), (run) => {
      const kept = sift(run.children, (step) => matches(step, title));
      run.style.setProperty("--rows", kept);
      return kept;
    });
  };
  const inFile = (section) =>
    (!file.value || file.value === section.dataset.file) && sift(section.querySelectorAll(":scope > .group"), inGroup);
  const count = sift(document.querySelectorAll(".file"), inFile);
  shown.textContent = String(count) === total ? total : `${count} of ${total}`;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pageshow", filter);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("[hidden]")) {
    form.reset();
    filter();
    target.scrollIntoView();
  }
});

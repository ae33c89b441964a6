"use strict";

for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("a[download$='.svg']").href = figure.querySelector("img").src;
}

// A phone shows no scroll bar, so a table that is cut off says so.
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) target.classList.toggle("is-wide", target.scrollWidth > target.clientWidth);
});
for (const table of document.querySelectorAll(".scroll")) widths.observe(table);

// A link to a folded part opens it.
function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();

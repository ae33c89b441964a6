"use strict";

for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("a[download$='.svg']").href = figure.querySelector("img").src;
}

// A link to a folded part opens it.
function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();

"use strict";
// Users' text enters the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const collections = JSON.parse(byId("viewer-data").textContent);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// The menus, by their names in the address. The address holds the choice, so the menus and the
// text agree after Back and reload, and a link shows what its sender saw.
const MENUS = { corpus: "collection", document: "document", a: "system-a", b: "system-b" };
const REMEMBERED = `choice of ${location.pathname}`;

// Return what the address wants of this menu, if the page does not have that.
function fill(menu, names, wanted, fallback = 0) {
  const select = byId(MENUS[menu]);
  const found = names.indexOf(wanted.get(menu));
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.selectedIndex = found < 0 ? fallback : found;
  return found < 0 && wanted.has(menu) ? [wanted.get(menu)] : [];
}

function follow(wanted) {
  const missing = fill("corpus", collections.map((collection) => collection.name), wanted);
  const { documents, systems } = collections[byId("collection").selectedIndex];
  const names = systems.map((system) => system.name);
  const rival = systems.findIndex((system) => system.kind !== "oracle" && !system.isLead);
  const model = systems.findIndex((system) => system.kind === "model");
  const first = Math.max(model < 0 ? rival : model, 0);
  const lead = systems.findIndex((system, index) => system.isLead && index !== first);
  missing.push(
    ...fill("document", documents.map((entry) => entry.id), wanted),
    ...fill("a", names, wanted, first),
    ...fill("b", names, wanted, lead >= 0 ? lead : Number(first === 0 && names.length > 1)),
  );
  byId("expected").checked = wanted.has("words");
  show();
  return missing;
}

// A browser may refuse storage, and then only the address remembers.
function remembered(choice) {
  try {
    if (choice) sessionStorage.setItem(REMEMBERED, choice);
    return sessionStorage.getItem(REMEMBERED) ?? "";
  } catch {
    return "";
  }
}

function followAddress() {
  const inAddress = new URLSearchParams(location.hash.slice(1));
  const isChoice = inAddress.has("corpus");
  const missing = follow(isChoice ? inAddress : new URLSearchParams(remembered()));
  byId("stale").textContent = isChoice && missing.length
    ? `The link names ${missing.join(" and ")}, which this page does not have, so something else is shown.`
    : "";
  if (isChoice) byId("documents").scrollIntoView();
}

// A choice replaces the address. An entry in the history for each arrow key would bury the last page.
function choose() {
  const chosen = () => {
    const values = Object.entries(MENUS).map(([menu, id]) => [menu, byId(id).value]);
    return new URLSearchParams(byId("expected").checked ? [...values, ["words", "1"]] : values);
  };
  follow(chosen());
  byId("stale").textContent = "";
  history.replaceState(null, "", `#${chosen()}`);
  remembered(`${chosen()}`);
}

function showUnlike(a, b) {
  const facts = { scoring: "are scored differently", length: "have different budgets" };
  byId("unlike").textContent = Object.entries(facts)
    .filter(([fact]) => a[fact] !== b[fact])
    .map(([fact, words]) => `These two ${words}: ${a[fact]} for ${a.name}, and ${b[fact]} for ${b.name}.`)
    .join(" ");
}

function showJumps(picks) {
  const buttons = [...new Set(picks.flatMap(([, picked]) => picked ?? []))]
    .sort((x, y) => x - y)
    .map((index) => {
      const sides = picks.filter(([, picked]) => picked?.includes(index)).map(([side]) => side);
      const button = element("button", "", `${index + 1} ${sides.join("").toUpperCase()}`);
      button.addEventListener("click", () => {
        const sentence = byId("sentences").children[index];
        sentence.tabIndex = -1;
        sentence.focus({ preventScroll: true });
        sentence.scrollIntoView({ block: "center" });
      });
      return button;
    });
  byId("jumps").replaceChildren(buttons.length ? "Go to a pick: " : "", ...buttons);
}

function showSummary(side, shown, other) {
  const facts = [shown.score, shown.seed == null ? "" : `seed ${shown.seed}`].filter(Boolean);
  const lines = shown.summary.map((line) =>
    element("p", other.summary.includes(line) ? "shared" : "", line),
  );
  byId(`summary-${side}`).replaceChildren(
    element("h4", "", element("span", `mark ${side}`, side.toUpperCase()), " ", shown.name),
    element("p", "note", facts.join(", ")),
    ...(lines.length ? lines : [element("p", "note", "The summary is empty.")]),
  );
}

function shadedWords(system, sentence) {
  return system.words[sentence].map((word, place) => {
    const chance = system.chances[sentence][place];
    const node = element("span", "", word);
    node.title = `${chance}%`;
    node.style.setProperty("--shade", chance / 100);
    return node;
  });
}

function showSentences(text, a, b) {
  const known = (a.scores ?? []).filter((score) => score !== null);
  const low = known.reduce((x, y) => Math.min(x, y), Infinity);
  const high = known.reduce((x, y) => Math.max(x, y), -Infinity);
  const picks = Object.entries({ a: a.picks, b: b.picks, o: text.oracle });
  const list = byId("sentences");
  const byWord = Boolean(a.chances) && byId("expected").checked;
  byId("by-word").hidden = !a.chances;
  list.replaceChildren();
  text.sentences.forEach((sentence, index) => {
    const marks = picks.map(([side, picked]) =>
      picked?.includes(index) ? element("span", `mark ${side}`, side.toUpperCase()) : element("span", ""),
    );
    const words = element("span", "words", ...(byWord ? shadedWords(a, index) : [sentence]));
    const score = a.scores?.[index];
    if (score != null && !byWord) {
      words.title = `Score ${score}`;
      words.style.setProperty("--shade", high > low ? (score - low) / (high - low) : 0);
    }
    list.append(element("li", "", element("span", "number", index + 1), ...marks, words));
  });
  for (const part of text.parts ?? []) {
    list.children[part.start].prepend(element("p", `part ${part.kind}`, part.name));
  }
  showJumps(picks);
  byId("shading").textContent = a.scores
    ? `The stronger a sentence's shade, the higher ${a.name} scores it.`
    : `${a.name} gives only a summary, so no sentence is shaded.`;
  if (byWord) {
    byId("shading").textContent =
      `The stronger a word's shade, the likelier ${a.name} holds it to be in the reference. ` +
      "It judges only the words of its best sentences.";
  }
}

function show() {
  const { documents, systems } = collections[byId("collection").selectedIndex];
  const index = byId("document").selectedIndex;
  const text = documents[index];
  const [a, b] = ["system-a", "system-b"].map((id) => {
    const { made, ...system } = systems[byId(id).selectedIndex];
    const summary = made[index].summary ?? made[index].picks.map((pick) => text.sentences[pick]);
    return { ...system, ...made[index], summary };
  });
  showUnlike(a, b);
  showSummary("a", a, b);
  showSummary("b", b, a);
  byId("references").replaceChildren(
    element("h4", "", text.references.length > 1 ? "References" : "Reference"),
    ...text.references.map((reference) => element("p", "", reference.join(" "))),
  );
  showSentences(text, a, b);
}

for (const id of [...Object.values(MENUS), "expected"]) byId(id).addEventListener("change", choose);
// The top bar only scrolls, as its address would take the place of the choice.
for (const link of document.querySelectorAll("nav a[href^='#']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}
// Browsers put back the menus' old values after the script has run, and before `pageshow`.
for (const event of ["pageshow", "hashchange"]) addEventListener(event, followAddress);
followAddress();

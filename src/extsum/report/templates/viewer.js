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

function fill(id, names, chosen = 0) {
  byId(id).replaceChildren(...names.map((name) => new Option(name)));
  byId(id).selectedIndex = chosen;
}

function chooseCollection() {
  const { documents, systems } = collections[byId("collection").selectedIndex];
  const names = systems.map((system) => system.name);
  const rival = systems.findIndex((one) => one.kind !== "oracle" && !one.isLead);
  const model = systems.findIndex((one) => one.kind === "model");
  const first = Math.max(model < 0 ? rival : model, 0);
  fill("document", documents.map((one) => one.id));
  fill("system-a", names, first);
  fill("system-b", names, first === 0 && names.length > 1 ? 1 : 0);
  show();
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

function showSentences(text, a, b) {
  const known = (a.scores ?? []).filter((score) => score !== null);
  const low = known.reduce((x, y) => Math.min(x, y), Infinity);
  const high = known.reduce((x, y) => Math.max(x, y), -Infinity);
  const picks = Object.entries({ a: a.picks, b: b.picks, o: text.oracle });
  const list = byId("sentences");
  list.replaceChildren();
  text.sentences.forEach((sentence, index) => {
    const marks = picks.map(([side, picked]) =>
      picked?.includes(index) ? element("span", `mark ${side}`, side.toUpperCase()) : element("span", ""),
    );
    const words = element("span", "words", sentence);
    const score = a.scores?.[index];
    if (score != null) {
      words.title = `Score ${score}`;
      words.style.setProperty("--shade", high > low ? (score - low) / (high - low) : 0);
    }
    list.append(element("li", "", element("span", "number", index + 1), ...marks, words));
  });
  byId("shading").textContent = a.scores
    ? `The darker a sentence, the higher ${a.name} scores it.`
    : `${a.name} gives only a summary, so no sentence is shaded.`;
}

function show() {
  const { documents, systems } = collections[byId("collection").selectedIndex];
  const index = byId("document").selectedIndex;
  const text = documents[index];
  const [a, b] = ["system-a", "system-b"].map((id) => {
    const { name, made } = systems[byId(id).selectedIndex];
    const summary = made[index].summary ?? made[index].picks.map((pick) => text.sentences[pick]);
    return { ...made[index], name, summary };
  });
  showSummary("a", a, b);
  showSummary("b", b, a);
  byId("references").replaceChildren(
    element("h4", "", text.references.length > 1 ? "References" : "Reference"),
    ...text.references.map((reference) => element("p", "", reference.join(" "))),
  );
  showSentences(text, a, b);
}

fill("collection", collections.map((one) => one.name));
byId("collection").addEventListener("change", chooseCollection);
for (const id of ["document", "system-a", "system-b"]) byId(id).addEventListener("change", show);
chooseCollection();

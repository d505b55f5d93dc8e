const dataOf = (box) => JSON.parse(box.querySelector("script").textContent);

// The language's list of wugs. It returns what makes a button that opens a wug's card.
function showWugs(section) {
  const box = section.querySelector(".wugs");
  const data = dataOf(box);
  const { lemma, form, spelling, spelled_form: spelled } = data.words;
  const responses = lemma.map(() => []);
  data.responses.wug.forEach((wug, r) => responses[wug].push(r));
  const place = section.querySelector(".card");
  const open = (i) => place.replaceChildren(...card(data, responses[i], i));
  const button = (i, text) => {
    const made = element("button", text);
    made.addEventListener("click", () => { open(i); place.focus(); });
    return made;
  };
  const varied = Object.entries(data.facts).filter(([name, column]) => !/^[BF]AP$/.test(name) && new Set(column).size > 1);
  const measures = [...new Set(data.responses.measure)].slice(0, 2);
  const response = (i, measure) => data.responses.value[responses[i].find((r) => data.responses.measure[r] === measure)] ?? "";
  listing(box, {
    size: lemma.length,
    page: 12,
    heads: ["Wug", ...varied.slice(0, 2).map(([name]) => name), ...measures],
    cells: (i) => [button(i, `${lemma[i]} → ${form[i]}`), ...varied.slice(0, 2).map(([, column]) => column[i]), ...measures.map((m) => response(i, m))],
    words: (i) => [[[lemma[i], form[i]], [spelling?.[i] ?? "", spelled?.[i] ?? ""]], Object.values(data.facts).map((column) => column[i])],
    found: open,
  });
  return button;
}

function showWorst(box, button) {
  const { model, lemma, form, response, expected, prediction, wug } = dataOf(box);
  const word = (i, text = `${lemma[i]} → ${form[i]}`) => (wug[i] < 0 ? text : button(Number(wug[i]), text));
  listing(box, {
    size: model.length,
    page: 5,
    heads: ["Wug", "Model", "Response", "Expected", "Prediction"],
    cells: (i) => [word(i), model[i], response[i], expected[i], prediction[i]],
    choices: model,
  });
}

function showPatterns(box) {
  const { FAP, BAP, tag, entries, examples } = dataOf(box);
  listing(box, {
    size: FAP.length,
    page: 10,
    heads: ["FAP", "BAP", "Cell", "Entries", "Examples"],
    cells: (i) => [FAP[i], BAP[i], tag[i], entries[i], examples[i]],
    words: (i) => [[[FAP[i], ""], ...examples[i].split("; ").map((pair) => [...pair.split(" → "), ""])], [BAP[i], tag[i]]],
    choices: tag,
    any: "all",
  });
}

// A language's lists are made when it is first opened, so that a page of many opens at once.
const waiting = new Set(document.querySelectorAll(".language"));
function prepare(section) {
  if (!section.open || !waiting.delete(section)) return;
  const button = section.querySelector(".wugs") && showWugs(section);
  for (const box of section.querySelectorAll(".worst")) showWorst(box, button);
  showPatterns(section.querySelector(".patterns"));
}
for (const section of waiting) section.addEventListener("toggle", () => prepare(section));
waiting.forEach(prepare);

for (const button of document.querySelectorAll(".save")) {
  button.addEventListener("click", () => {
    const svg = new XMLSerializer().serializeToString(button.previousElementSibling);
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    Object.assign(element("a"), { href, download: button.dataset.file }).click();
  });
}

const tip = document.getElementById("tip");
document.addEventListener("pointerover", (event) => {
  const label = event.target.matches("use") && event.target.getAttribute("aria-label");
  tip.hidden = !label;
  tip.textContent = label || "";
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 10, innerWidth - 280))}px`;
  tip.style.top = `${event.clientY - 44}px`;
});

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", () => { document.getElementById(link.getAttribute("href").slice(1)).open = true; });
}

// On paper nothing can be opened later.
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
  waiting.forEach(prepare);
});
addEventListener("afterprint", () => { for (const details of closed) details.open = false; });

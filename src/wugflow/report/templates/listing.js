// Text reaches the page only as text nodes, so no word can become markup.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
const row = (cells, tag = "td") => element("tr", ...cells.map((cell) => element(tag, cell)));
const grid = (heads, rows) => [element("thead", row(heads, "th")), element("tbody", ...rows.map((cells) => row(cells)))];

// As people type it: "ni:v niːvd" finds "n iː v → n iː v d".
const plain = (text) =>
  text.normalize("NFC").toLowerCase().replace(/->|[\s→,ˈˌ'\u0361]/g, "").replaceAll("ɡ", "g").replaceAll(":", "ː");

// Lower is a better match. `pairs` are a lemma and its form, in each way that they are written.
function rank(query, pairs, rest) {
  const tests = [
    ([lemma, form]) => lemma === query || lemma + form === query,
    ([, form]) => form === query,
    ([lemma, form]) => (lemma + form).startsWith(query),
    ([lemma, form]) => (lemma + form).includes(query),
  ];
  const best = tests.findIndex((test) => pairs.some(test));
  return best >= 0 ? best : rest.includes(query) ? tests.length : Infinity;
}

// `cells(i)` is row i as shown, and `words(i)` what is searched: its pairs, and any other text.
function listing(box, { size, page, heads, cells, words, choices, any, found: onFound }) {
  const [input, select, table, count, more] = ["input", "select", "table", "small", ".more"].map((s) => box.querySelector(s));
  const all = Array.from({ length: size }, (_, i) => i);
  let shown = page;
  let keys;
  if (select) select.append(...(any ? [new Option(any, "")] : []), ...[...new Set(choices)].map((c) => new Option(c, c)));
  const draw = () => {
    let found = select?.value ? all.filter((i) => choices[i] === select.value) : all;
    const query = plain(input?.value ?? "");
    if (query) {
      keys ??= all.map(words).map(([pairs, rest]) => [pairs.map((pair) => pair.map(plain)), rest.map(plain).join("\t")]);
      const ranks = keys.map((key) => rank(query, ...key));
      found = found.filter((i) => ranks[i] < Infinity).sort((a, b) => ranks[a] - ranks[b]);
    }
    table.replaceChildren(...grid(heads, found.slice(0, shown).map(cells)));
    count.textContent = `${Math.min(shown, found.length)} of ${found.length}`;
    more.hidden = shown >= found.length;
    return found;
  };
  const search = () => {
    shown = page;
    const found = draw();
    if (found.length) onFound?.(found[0]);
  };
  for (const control of [input, select]) control?.addEventListener("input", search);
  more.addEventListener("click", () => { shown += 50; draw(); });
  search();
}


// Text reaches the page only through textContent, so no word can become markup.
function row(cells, tag) {
  const line = document.createElement("tr");
  for (const text of cells) line.appendChild(document.createElement(tag)).textContent = text;
  return line;
}

// Spaces are ignored, so that "splɪŋ" finds "s p l ɪ ŋ".
const plain = (text) => text.normalize("NFC").toLowerCase().replaceAll(" ", "").replaceAll("ɡ", "g");

for (const box of document.querySelectorAll(".searchable")) {
  const { columns, rows } = JSON.parse(box.querySelector("script").textContent);
  const [input, table, count, more] = ["input", "table", "small", "button"].map((name) => box.querySelector(name));
  let shown = Number(box.dataset.page);
  let keys;
  const draw = () => {
    const query = plain(input.value);
    if (query) keys ??= rows.map((cells) => plain(cells.join("\t")));
    const found = query ? rows.filter((_, i) => keys[i].includes(query)) : rows;
    table.replaceChildren(row(columns, "th"), ...found.slice(0, shown).map((cells) => row(cells, "td")));
    count.textContent = `${Math.min(shown, found.length)} of ${found.length} rows`;
    more.hidden = shown >= found.length;
  };
  input.addEventListener("input", draw);
  more.addEventListener("click", () => { shown += 50; draw(); });
  draw();
}

// Browsers show an SVG title late, and on touch screens not at all.
const tip = document.getElementById("tip");
document.addEventListener("pointerover", (event) => {
  const title = event.target.matches("circle") && event.target.querySelector("title");
  tip.hidden = !title;
  if (!title) return;
  tip.textContent = title.textContent;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 10, innerWidth - 280))}px`;
  tip.style.top = `${event.clientY - 44}px`;
});

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", () => { document.getElementById(link.getAttribute("href").slice(1)).open = true; });
}

const definitions = (pairs) =>
  element("dl", ...pairs.filter(([, text]) => text).flatMap(([name, text]) => [element("dt", name), element("dd", text)]));

// One wug: its responses, every model's score, and each model's reasons.
function card({ words, facts, scores, reasons, responses, shares }, own, i) {
  const values = (columns) => Object.entries(columns).map(([name, column]) => [name.replaceAll("_", " "), column[i]]);
  const { measure, value, n } = responses;
  const predicted = own.filter((r) => Object.values(shares).some((column) => column[r]));
  const parts = [
    element("h4", `${words.lemma[i]} → ${words.form[i]}`),
    definitions([
      ...values(words).slice(2),
      ...own.map((r) => [measure[r], `${value[r]}${n[r] ? ` (n = ${n[r]})` : ""}, in the class ${responses.class[r]}`]),
      ...values(facts),
    ]),
    element("table", ...grid(
      ["Model", "Score", ...predicted.map((r) => `Predicted share of ${measure[r]}`)],
      scores.map(([name, column]) => [name, column[i], ...predicted.map((r) => shares[name]?.[r] ?? "")]),
    )),
  ];
  for (const [name, columns] of Object.entries(reasons)) {
    const given = definitions(values(columns));
    if (given.children.length) parts.push(element("h5", `Why ${name} says so`), given);
  }
  return parts;
}


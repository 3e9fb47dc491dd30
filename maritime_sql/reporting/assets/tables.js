// Tables that sort and filter. Cells are only ever set as text.

const PAGE_ROWS = 10;
const fixed = (digits) =>
  new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).format;
const [whole, tenths, hundredths] = [0, 1, 2].map(fixed);
const FORMATS = {
  text: String,
  id: String,
  list: (items) => items.join(" "),
  count: whole,
  number: (value) => (Math.abs(value) >= 1000 ? whole(value) : hundredths(value)),
  percent: (share) => (share > 0 && share < 0.01 ? Number((share * 100).toPrecision(2)) : tenths(share * 100)) + "%",
  tiny: (value) => (value < 0.001 ? "< 0.001" : value.toFixed(3)),
  time: (time) => time.slice(0, 16).replace("T", " "),
};
const WORDS = ["text", "list", "time"];
const MOST_LISTED = 6;
const collator = new Intl.Collator("en", { numeric: true });

function cell(value, text, kind) {
  if (kind !== "list" || value === null) return element("td", { className: kind }, text);
  const items = value.map((item) => element("span", { className: "item" }, item));
  if (items.length > MOST_LISTED + 1) {
    const rest = items.splice(MOST_LISTED);
    const more = element("button", { className: "item" }, `+ ${rest.length} more`);
    more.onclick = () => more.replaceWith(...rest);
    items.push(more);
  }
  return element("td", { className: kind }, ...items);
}

function buildTable(card, { columns, rows: values }) {
  const rows = values.map((row) => {
    const texts = row.map((value, at) => (value === null ? "" : FORMATS[columns[at].kind](value)));
    return { values: row, texts, words: texts.join(" ").toLowerCase() };
  });
  let shown = PAGE_ROWS;
  const filter = element("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  const tally = element("span", { className: "tally", ariaLive: "polite" });
  const more = element("button", { className: "more" }, "Show more");
  const body = element("tbody");
  const heads = columns.map(({ heading, kind }, at) =>
    element("th", { className: kind, scope: "col", onclick: () => sortBy(at) }, element("button", {}, heading)),
  );

  function sortBy(at) {
    const isWords = WORDS.includes(columns[at].kind);
    const isRising = heads[at].ariaSort ? heads[at].ariaSort === "descending" : isWords;
    for (const head of heads) head.ariaSort = null;
    heads[at].ariaSort = isRising ? "ascending" : "descending";
    const order = (a, b) => (isWords ? collator.compare(a.texts[at], b.texts[at]) : a.values[at] - b.values[at]);
    rows.sort((a, b) => (a.values[at] === null) - (b.values[at] === null) || (isRising ? order(a, b) : order(b, a)));
    show();
  }

  function show() {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) => wanted.every((word) => row.words.includes(word)));
    const line = (row) => element("tr", {}, ...columns.map(({ kind }, at) => cell(row.values[at], row.texts[at], kind)));
    body.replaceChildren(...matching.slice(0, shown).map(line));
    const noun = matching.length < rows.length ? "matching rows" : "rows";
    tally.textContent = `${whole(body.children.length)} of ${whole(matching.length)} ${noun}`;
    more.hidden = shown >= matching.length;
  }

  filter.oninput = show;
  more.onclick = () => {
    shown *= 5;
    show();
  };
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  const controls = element("div", { className: "controls", hidden: rows.length <= PAGE_ROWS }, filter, tally);
  card.append(controls, element("div", { className: "scroll" }, table), more);
  show();
}

for (const [name, table] of Object.entries(data.tables)) buildTable(document.getElementById(name), table);


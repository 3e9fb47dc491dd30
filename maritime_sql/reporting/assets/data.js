// Reads the page's data, and spells its values. Text from the data is only ever set as text.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const button = (text, title, onclick) => element("button", { type: "button", title, ariaLabel: title, onclick }, text);
const download = (name, href) => element("a", { href, download: name }).click();

/** The reverse of `pack` in packing.py. */
async function unpack(script) {
  const text = atob(script.textContent);
  const zipped = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) zipped[at] = text.charCodeAt(at);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = bytes.indexOf(0);
  const [values, lengths] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start++)));
  for (const [name, length] of Object.entries(lengths)) {
    const [a, b, c, d] = [0, 1, 2, 3].map((plane) => bytes.subarray(start + plane * length));
    const numbers = (values[name] = new Int32Array(length));
    for (let at = 0, sum = 0; at < length; at++) {
      const zigzag = a[at] | (b[at] << 8) | (c[at] << 16) | (d[at] << 24);
      numbers[at] = sum += (zigzag >>> 1) ^ -(zigzag & 1);
    }
    start += 4 * length;
  }
  return [script.dataset.pack, values];
}

const packs = Object.fromEntries(await Promise.all([...document.querySelectorAll("[data-pack]")].map(unpack)));
const { page, ships, tracks, meetings, land, water } = packs;

// A ship is its place in the arrays of `ships`.
const shipLabel = (ship) => (ships.name[ship] ? `${ships.name[ship]} (${ships.id[ship]})` : ships.id[ship]);
const linkTo = (name, id) => `#${name}=${encodeURIComponent(id)}`;
const shipLink = (ship) => element("a", { href: linkTo("ship", ships.id[ship]) }, shipLabel(ship));

/** A table's rows are numbers too: `values[key][row]` is one value. */
const tables = new Map(
  Object.entries(page.tables).map(([name, table]) => [name, { ...table, name, values: packs[`table ${name}`] }]),
);
const allRows = (table) => [...table.values.id.keys()];
const rowLink = (table, row) => linkTo(table.name, table.values.id[row]);

function rowsOfShips(table, wanted) {
  const lists = table.values.ships;
  const chosen = new Set(wanted);
  return lists ? allRows(table).filter((row) => lists[row].some((ship) => chosen.has(ship))) : [];
}

const fixed = (digits) =>
  new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).format;
const [whole, tenths, hundredths] = [0, 1, 2].map(fixed);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const listFormat = new Intl.ListFormat("en-GB");
const listed = (names) => listFormat.format(names);
const isoTime = (seconds) => new Date(seconds * 1000).toISOString().replace("T", " ");

function duration(seconds) {
  if (seconds < 7200) return `${whole(seconds / 60)} min`;
  return seconds < 72 * 3600 ? `${tenths(seconds / 3600)} h` : `${tenths(seconds / 86400)} days`;
}

const FORMATS = {
  text: String,
  id: String,
  list: (items) => items.join("; "),
  ships: (list) => list.map(shipLabel).join("; "),
  flag: (isSet) => (isSet ? "yes" : "no"),
  count: whole,
  number: (value) => (Math.abs(value) >= 1000 ? whole(value) : hundredths(value)),
  percent: (share) => (share > 0 && share < 0.01 ? Number((share * 100).toPrecision(2)) : tenths(share * 100)) + "%",
  probability: (value) => (value < 0.001 ? "< 0.001" : value.toFixed(3)),
  time: (seconds) => isoTime(seconds).slice(0, -8),
  date: (seconds) => isoTime(seconds).slice(0, -14),
  duration,
};

function textOf(table, { key, kind }, row) {
  const value = table.values[key][row];
  return value === null ? "" : FORMATS[kind](value);
}

function fewShips(list) {
  const names = list.slice(0, list.length > 3 ? 2 : 3).map(shipLabel);
  return list.length > 3 ? `${names.join(", ")} and ${list.length - 2} more` : listed(names);
}

const rowTitle = ({ noun, values }, row) => `${values.series?.[row] ?? noun} ${values.id[row]}`;

/** One line that says what a row is, with its ships and its time. */
function rowSummary(table, row) {
  const { ships: lists, start_ts: starts, end_ts: ends, count } = table.values;
  const about = [fewShips(lists[row])];
  if (table.shows === "event" && starts?.[row] != null) {
    about.push(`${duration(ends[row] - starts[row])} from ${FORMATS.time(starts[row])} UTC`);
  } else if (table.shows === "set" && count) {
    about.push(counted(count[row], "meeting"));
  }
  return `${rowTitle(table, row)}: ${about.join(", ")}`;
}

const LINKING_WORDS = new Set(["and", "with", "&", "+"]);

/** The words of a search. A list that was pasted from a finding loses its punctuation and its "and". */
function wordsOf(query) {
  const words = query.toLowerCase().split(/[\s,;()"\u201c\u201d]+/);
  return words.map((word) => word.replace(/[.:]$/, "")).filter((word) => word && !LINKING_WORDS.has(word));
}

const badges = (caveats) => caveats.map((caveat) => element("span", { className: "badge" }, caveat));

/** The command that writes a page with everything about a ship, quoted for a shell. */
function caseFileCommand(query) {
  const quoted = (word) => (/^[\w.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return element("code", {}, ["maritime-sql", "report", ...page.store, "--vessel", query].map(quoted).join(" "));
}

/** Says what the page leaves out, if anything. */
function omissions(query) {
  const cut = [...tables.values()].filter(({ values, total }) => values.ships && values.id.length < total);
  const parts = cut.map(
    ({ title, values, total }) => `${whole(total - values.id.length)} rows of \u201c${title}\u201d`,
  );
  if (!parts.length) return null;
  const text = `This page leaves out ${listed(parts)}. For all results about a ship, run `;
  return element("p", { className: "note omissions" }, text, caseFileCommand(query));
}

// The selection lives in the address, so that it can be shared, and the Back button works.
const selectionListeners = [];
let selection = null;

function onSelection(listener) {
  selectionListeners.push(listener);
  listener();
}

/** Draws a part of the page once the reader comes near it. */
function whenNear(card, draw) {
  const observer = new IntersectionObserver((entries) => entries.some((each) => each.isIntersecting) && drawOnce(), {
    rootMargin: "500px",
  });
  let drawn;
  const drawOnce = () => (observer.disconnect(), (drawn ??= draw() ?? true));
  observer.observe(card);
  addEventListener("beforeprint", drawOnce);
  return drawOnce;
}

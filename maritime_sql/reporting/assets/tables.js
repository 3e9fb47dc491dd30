// Tables, drawn by DataTables, and their CSV files.

const libraryText = JSON.parse(document.getElementById("table-library").textContent);
const { default: DataTable } = await import(URL.createObjectURL(new Blob([libraryText], { type: "text/javascript" })));

const MOST_LISTED = 6;
const WORD_KINDS = ["text", "list", "ships", "flag"];

/** A value as the page shows it. The separators in a list are real text, so a copy keeps its items apart. */
function valueNode(table, column, row) {
  const value = table.values[column.key][row];
  if (!Array.isArray(value)) return element("span", {}, textOf(table, column, row));
  const items = value.map((item, at) => {
    const separator = at < value.length - 1 && element("span", { className: "separator" }, "; ");
    return element("span", { className: "item" }, column.kind === "ships" ? shipLink(item) : item, separator);
  });
  if (items.length > MOST_LISTED + 1) {
    const rest = items.splice(MOST_LISTED);
    const more = element(
      "button",
      { className: "item", onclick: () => more.replaceWith(...rest) },
      `+ ${rest.length} more`,
    );
    items.push(more);
  }
  return element("span", {}, ...items);
}

function csvText(text) {
  // A spreadsheet would run text that starts like a formula.
  const safe = /^(\s*[-=+@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return `"${safe.replaceAll('"', '""')}"`;
}

/** The columns of the CSV file that one column of a table gives, each as a heading and a way to spell a value. */
function csvColumns({ heading, kind }) {
  const joined = (part) => (list) => csvText(list.map((ship) => ships[part][ship] ?? "").join("; "));
  if (kind === "ships")
    return [
      [heading, joined("id")],
      [`${heading}: names`, joined("name")],
    ];
  if (kind === "time") return [[`${heading} (UTC)`, (seconds) => isoTime(seconds).slice(0, -5)]];
  if (kind === "duration") return [[`${heading} (hours)`, (seconds) => Number((seconds / 3600).toFixed(4))]];
  return [[heading, (value) => (typeof value === "number" && kind !== "date" ? value : csvText(FORMATS[kind](value)))]];
}

function saveCsv(table) {
  const places = [
    ["lon", "Longitude"],
    ["lat", "Latitude"],
  ].filter(([key]) => table.values[key]);
  const fields = [...table.columns, ...places.map(([key, heading]) => ({ key, heading }))].flatMap((column) =>
    csvColumns(column).map(([heading, spell]) => {
      const values = table.values[column.key];
      return [heading, (row) => (values[row] === null ? "" : spell(values[row]))];
    }),
  );
  if (table.caveats.length) fields.push(["Caveat", () => csvText(table.caveats.join("; "))]);
  const lines = allRows(table).map((row) => fields.map(([, field]) => field(row)).join());
  // The byte order mark tells Excel that the file is UTF-8.
  const text = `\ufeff${[fields.map(([heading]) => csvText(heading)).join(), ...lines].join("\r\n")}\r\n`;
  const part = lines.length < table.total ? `-first-${lines.length}` : "";
  download(`${table.name}${part}.csv`, URL.createObjectURL(new Blob([text], { type: "text/csv" })));
}

function gridColumn(table, column, position) {
  const isWords =
    WORD_KINDS.includes(column.kind) || table.values[column.key].some((value) => typeof value === "string");
  const display = (row) => {
    const node = valueNode(table, column, row);
    return position === 0 && column.kind === "id" ? element("a", { href: rowLink(table, row) }, node) : node;
  };
  const sortKey = (row) => (isWords ? textOf(table, column, row) : table.values[column.key][row]);
  return {
    data: null,
    className: column.kind,
    type: isWords ? "string" : "num",
    searchable: false,
    orderSequence: isWords || ["id", "time", "date"].includes(column.kind) ? ["asc", "desc", ""] : ["desc", "asc", ""],
    render: (_, purpose, [row]) => (purpose === "display" ? display(row) : sortKey(row)),
  };
}

/** A test of whether a row has every word. A word that is a ship's whole id matches that ship alone. */
function rowTest(table, words) {
  const lists = table.values.ships;
  const tests = words.map((word) => {
    const ship = lists ? ships.id.findIndex((id) => id.toLowerCase() === word) : -1;
    if (ship >= 0) return (row) => lists[row].includes(ship);
    table.texts ??= allRows(table).map((row) =>
      table.columns
        .map((each) => textOf(table, each, row))
        .join(" ")
        .toLowerCase(),
    );
    return (row) => table.texts[row].includes(word);
  });
  return (row) => tests.every((test) => test(row));
}

function buildTable(table) {
  const card = document.getElementById(table.name);
  const filter = element("input", { type: "search", placeholder: "Filter rows", ariaLabel: `Filter ${table.title}` });
  const notice = element("div");
  const isShort = table.values.id.length <= 10;
  const isSelected = (row) => selection?.table === table && selection.row === row;
  let grid;

  function draw() {
    const headings = table.columns.map(({ heading, meaning }) =>
      element("th", { scope: "col", title: meaning }, heading),
    );
    const node = element("table", { ariaLabel: table.title }, element("thead", {}, element("tr", {}, ...headings)));
    card.querySelector(".grid").replaceChildren(node, notice);
    grid = new DataTable(node, {
      data: allRows(table).map((row) => [row]),
      columns: table.columns.map((column, position) => gridColumn(table, column, position)),
      order: [],
      autoWidth: false,
      orderClasses: false,
      lengthMenu: [10, 50, 250],
      layout: {
        topStart: null,
        topEnd: null,
        bottomStart: isShort ? null : ["pageLength", "info"],
        bottomEnd: isShort ? null : { paging: { buttons: 5, firstLast: false } },
      },
      language: {
        info: "_START_ to _END_ of _TOTAL_ rows",
        infoEmpty: "No rows",
        infoFiltered: "that match, among _MAX_",
        lengthMenu: "_MENU_",
        zeroRecords: "No row has all of these words.",
      },
      rowCallback: (line, [row]) => line.classList.toggle("chosen", isSelected(row)),
    });
    card.querySelector(".dt-length select")?.setAttribute("aria-label", "Rows on a page");
    node.tBodies[0].onclick = ({ target }) => {
      const [row] = grid.row(target.closest("tr")).data() ?? [];
      if (row !== undefined && !target.closest("a, button") && getSelection().isCollapsed) go(rowLink(table, row));
    };
    onSelection(showSelection);
  }

  function showSelection() {
    for (const line of card.querySelectorAll("tr.chosen")) line.classList.remove("chosen");
    if (selection?.table !== table) return;
    const place = () => grid.rows({ search: "applied", order: "applied" }).indexes().indexOf(selection.row);
    if (place() < 0) applyFilter("");
    const wanted = Math.floor(place() / grid.page.len());
    if (wanted !== grid.page()) grid.page(wanted).draw("page");
    grid.row(selection.row).node().classList.add("chosen");
  }

  function applyFilter(query) {
    filter.value = query;
    table.draw();
    const words = wordsOf(query);
    const matches = rowTest(table, words);
    grid.search(words.length ? (_, [row]) => matches(row) : "").draw();
    const isCut = words.length && table.values.id.length < table.total;
    const elsewhere = `Only the first ${whole(table.values.id.length)} rows were searched. The table ${table.source} has them all.`;
    notice.replaceChildren(
      isCut ? (table.values.ships && omissions(words[0])) || element("p", { className: "note" }, elsewhere) : "",
    );
    table.matching = words.length ? allRows(table).filter(matches) : null;
    table.onFilter?.();
  }

  table.draw = whenNear(card, draw);
  table.filter = applyFilter;
  filter.oninput = () => applyFilter(filter.value);
  if (!isShort || table.values.ships || table.values.id.length < table.total)
    card.querySelector(".controls").append(filter);
  card.querySelector(".tools").append(button("CSV", "Save every row as CSV", () => saveCsv(table)));
}

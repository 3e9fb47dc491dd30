// Builds the page, and follows its links. `#encounter=9` selects a row, `#ship=ID` a ship, and
// `#psc-detentions=by-flag` one choice of a figure's menu.

const figures = new Map([
  ...Object.entries(page.charts).map(([name, chart]) => [name, buildChart(name, chart)]),
  ...Object.entries(page.maps).map(([name, map]) => [name, buildOverview(name, map)]),
]);
for (const table of tables.values()) buildTable(table);
buildExplorer();
buildSearch();

function parseLink(link) {
  const [[name, id] = []] = new URLSearchParams(link.slice(1));
  const table = tables.get(name);
  const row = table?.values.id.findIndex((each) => String(each) === id) ?? -1;
  const ship = name === "ship" ? ships.id.indexOf(id) : -1;
  return { name, id, selected: row >= 0 || ship >= 0 ? { link, table: row >= 0 ? table : null, row, ship } : null };
}

let followed = null;

/** Shows what a link names. With `scrolls`, the page also moves to its table or figure. */
function follow(link, scrolls) {
  const isFirst = followed === null;
  const { name, id, selected } = parseLink((followed = link));
  selection = selected ?? (page.isCaseFile ? parseLink(page.opening).selected : null);
  for (const listener of selectionListeners) listener();
  const notice = document.getElementById("not-found");
  notice.hidden = Boolean(selected || !id || figures.has(name));
  notice.textContent = `This page has no ${name} ${id}. The link may be for another report, or for a row that this one leaves out.`;
  figures.get(name)?.choose(id);
  const isShip = selected?.ship >= 0;
  const target = document.getElementById(name);
  // A case file's explorer is part of the page, and not laid over it.
  if (page.isCaseFile && (isShip || selected?.table.shows)) keepInView(isFirst ? null : panel);
  else keepInView(scrolls && !isShip ? target : null);
}

// Parts above a link's target grow as they are drawn, so it is kept in place until the reader moves the page.
let kept = { target: null, until: 0 };

function keepInView(target) {
  kept = { target, until: performance.now() + 2000 };
  target?.scrollIntoView();
}
new ResizeObserver(() => performance.now() < kept.until && kept.target?.scrollIntoView()).observe(document.body);
for (const type of ["wheel", "pointerdown", "keydown"])
  addEventListener(type, () => keepInView(null), { passive: true });

function go(link, scrolls = false) {
  if (link !== location.hash) history.pushState(null, "", link);
  follow(link, scrolls);
}

addEventListener("click", (event) => {
  const anchor = event.target.closest?.("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(anchor.getAttribute("href"), Boolean(anchor.closest("#bar > :first-child, .findings, .lead")));
});
addEventListener("hashchange", () => location.hash === followed || follow(location.hash, true));

async function drawCharts() {
  for (const name of Object.keys(page.charts)) {
    // The page answers to the reader between two charts.
    await new Promise((resume) => setTimeout(resume, 20));
    await figures.get(name).draw();
  }
  document.body.dataset.drawn = "all";
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawCharts, 200);
});
follow(location.hash || page.opening, Boolean(location.hash));
document.body.dataset.ready = "yes";
drawCharts();

// Charts and maps. Each is drawn for the width that it has, and again when that changes.

const NARROW_PX = 420;

function buildFigure(card, views) {
  const [controls, drawing, note] = [".controls", ".drawing", ".view-note"].map((name) => card.querySelector(name));
  const menu = element("select", { ariaLabel: "What to show" }, ...views.map(([, label]) => new Option(label)));
  const isMap = views[0][0].usermeta?.isMap;
  let drawn = null;
  let width = 0;
  let turn = Promise.resolve();

  function embed(holder, extras) {
    // Vega marks the rows that it is given.
    const spec = { ...structuredClone(views[menu.selectedIndex][0]), width, ...extras };
    if (isMap) spec.signals.find(({ name }) => name === "tiles").value = data.tiles;
    const config = structuredClone(data.theme);
    if (width < NARROW_PX) {
      config.axisBand.labelLimit = 120;
      config.legend.columns = 2;
    }
    return vegaEmbed(holder, spec, { actions: false, renderer: "svg", config, hover: true });
  }

  async function drawNow() {
    width = drawing.clientWidth;
    note.textContent = views[menu.selectedIndex][2];
    drawn?.finalize();
    try {
      drawn = await embed(drawing);
    } catch (error) {
      drawing.textContent = `This figure could not be drawn: ${error.message}`;
      console.error(error);
    }
  }
  const draw = () => (turn = turn.then(drawNow));

  // A saved figure leaves the page, so it takes its title and any warning along.
  async function save(ending) {
    const warning = card.closest("section").querySelector("h2 .badge")?.textContent;
    const subtitle = [views[menu.selectedIndex][1], warning].filter(Boolean);
    const title = { text: card.querySelector("h3").textContent, subtitle };
    const copy = await embed(element("div"), { title, padding: 12 });
    for (const name of isMap ? ["zoom", "centre"] : []) copy.view.signal(name, drawn.view.signal(name));
    await copy.view.runAsync();
    const href = await copy.view.toImageURL(ending, ending === "png" ? 2 : 1);
    copy.finalize();
    element("a", { href, download: `${card.id}.${ending}` }).click();
  }

  function zoomBy(factor) {
    const zoom = Math.min(Math.max(drawn.view.signal("zoom") * factor, 1), 32);
    if (zoom === 1) drawn.view.signal("centre", [0, 0]);
    drawn.view.signal("zoom", zoom).runAsync();
  }

  const button = (text, title, onclick) => element("button", { title, ariaLabel: title, onclick }, text);
  const buttons = ["png", "svg"].map((ending) =>
    button(ending.toUpperCase(), `Save as ${ending.toUpperCase()}`, () => save(ending)),
  );
  if (isMap) {
    buttons.unshift(button("+", "Zoom in", () => zoomBy(2)), button("\u2212", "Zoom out", () => zoomBy(0.5)));
  }
  menu.onchange = draw;
  controls.append(views.length > 1 ? menu : element("span", { className: "subject" }, views[0][1]));
  card.querySelector("figcaption").append(element("span", { className: "tools" }, ...buttons));
  return () => drawing.clientWidth !== width && draw();
}

const figures = Object.entries(data.figures).map(([name, views]) => buildFigure(document.getElementById(name), views));

async function drawAll() {
  for (const drawIfNeeded of figures) {
    // The page answers to the reader between two figures.
    await new Promise((resume) => setTimeout(resume));
    await drawIfNeeded();
  }
  document.body.dataset.drawn = "all";
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawAll, 200);
});
// The figures push a linked section down as they appear.
drawAll().then(() => document.getElementById(location.hash.slice(1))?.scrollIntoView());

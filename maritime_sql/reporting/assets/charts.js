// Charts, drawn by Vega. Each is drawn for the width that it has, and again when that changes.

const NARROW_PX = 420;
const tip = document.getElementById("tip");

/** Shows a mark's tooltip beside the pointer, or hides it. */
function showTip(event, content) {
  tip.hidden = content == null || content === "";
  if (tip.hidden) return;
  const lines =
    typeof content === "object" ? Object.entries(content).map((pair) => pair.join(": ")) : [String(content)];
  tip.replaceChildren(...lines.map((line) => element("div", {}, line)));
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, event.clientY - tip.offsetHeight - 12)}px`;
}
for (const type of ["scroll", "pointerdown"]) addEventListener(type, () => showTip(), { capture: true, passive: true });

function embed(holder, spec) {
  const config = structuredClone(page.theme);
  if (spec.width < NARROW_PX) {
    config.axisBand.labelLimit = 120;
    config.legend.columns = 2;
  }
  const tooltip = (_handler, event, _item, content) => showTip(event, content);
  // Vega marks the rows that it is given, so it gets a copy.
  return vegaEmbed(holder, structuredClone(spec), { actions: false, renderer: "svg", config, hover: true, tooltip });
}

/** Buttons that save the drawing that `describe` gives. It leaves the page, so it takes its caveats along. */
function saveButtons(describe) {
  async function save(ending) {
    const { spec, name, title, subtitle } = describe();
    const copy = await embed(element("div"), {
      ...spec,
      title: { text: title, subtitle: subtitle.filter(Boolean) },
      padding: 12,
    });
    download(`${name}.${ending}`, await copy.view.toImageURL(ending, ending === "png" ? 2 : 1));
    copy.finalize();
  }
  return ["PNG", "SVG"].map((format) => button(format, `Save as ${format}`, () => save(format.toLowerCase())));
}

function buildChart(name, { title, caveats, views }) {
  const card = document.getElementById(name);
  const [controls, drawing, note] = [".controls", ".drawing", ".view-note"].map((part) => card.querySelector(part));
  const menu = element(
    "select",
    { ariaLabel: "What to show" },
    ...views.map(({ label, choice }) => new Option(label, choice)),
  );
  const view = () => views[menu.selectedIndex];
  let drawn = null;
  let width = 0;
  let turn = Promise.resolve();

  async function drawNow() {
    width = drawing.clientWidth;
    note.textContent = view().note;
    drawn?.finalize();
    try {
      drawn = await embed(drawing, { ...view().spec, width });
      // A finger has no hover, so a tap shows the tooltip.
      drawn.view.addEventListener("click", (event, item) =>
        item?.datum?.link ? go(item.datum.link) : showTip(event, item?.tooltip),
      );
      await markSelection();
    } catch (error) {
      drawing.textContent = `This figure could not be drawn: ${error.message}`;
      console.error(error);
    }
  }
  const draw = () => (turn = turn.then(drawNow));
  const markSelection = () => view().spec.params && drawn?.view.signal("selected", selection?.link ?? "").runAsync();

  menu.onchange = draw;
  controls.append(views.length > 1 ? menu : element("span", {}, views[0].label));
  const describe = () => ({
    spec: { ...view().spec, width },
    name: views.length > 1 ? `${name}-${view().choice}` : name,
    title,
    subtitle: [view().label, ...caveats],
  });
  card.querySelector(".tools").append(...saveButtons(describe));
  onSelection(markSelection);
  const drawOnce = whenNear(card, draw);
  return {
    draw: () => (drawn && drawing.clientWidth !== width ? draw() : drawOnce()),
    choose(choice) {
      menu.selectedIndex = Math.max(
        0,
        views.findIndex((each) => each.choice === choice),
      );
      return draw();
    },
  };
}

// The explorer: one ship or one row, with its tracks on a map, a replay, and a timeline.

const panel = document.getElementById("explorer");
const part = (name) => panel.querySelector(`.${name}`);
const eventTables = [...tables.values()].filter(({ shows, values }) => shows === "event" && values.start_ts);
const LANE_STEPS = 500;
const MOST_NAMED_SHIPS = 10;
const REPLAY_S = 40;
let explorerMap, shownLayer, shownScene, shownSubject;

// A subject is what the explorer shows: { title, ships, from, to, spans, dots, paths, details, ... }.
// Its tracks are drawn from `from` to `to`, and in bold during its spans.

function rowSubject(table, row) {
  const { values } = table;
  const members = values.ships[row];
  const place = placeOf(table, row);
  const subject = {
    title: rowTitle(table, row),
    caveats: table.caveats,
    ships: members,
    dots: [],
    paths: [],
    spans: [],
    notes: [],
  };
  const span = { from: values.start_ts?.[row], to: values.end_ts?.[row] };
  if (span.from != null) subject.spans = [span];
  if (place) subject.dots = [{ series: table.placeName, place, radius: 7, tip: () => rowSummary(table, row) }];
  if (table.shows === "set") addMeetings(subject);
  const path = place && pathOf(table, row, place);
  if (path) subject.paths = [{ series: table.placeName, pieces: [path], isFaint: true, isDashed: true }];
  if (place && table.outlines) subject.zone = outlineOf(table, values.zone[row], place[1]);
  const spans = subject.spans.length ? subject.spans : members.flatMap(trackSpan);
  subject.from = spans.reduce((least, { from }) => Math.min(least, from), Infinity) - table.marginS;
  subject.to = spans.reduce((most, { to }) => Math.max(most, to), -Infinity) + table.marginS;
  const facts = table.columns.filter(({ key, kind }) => kind !== "id" && key !== "ships" && values[key][row] !== null);
  const inTable = () => (closeOnSmallScreen(), table.draw(), document.getElementById(table.name).scrollIntoView());
  subject.details = [
    factList(facts.map((column) => [column.heading, valueNode(table, column, row), column.meaning])),
    element("p", {}, element("button", { onclick: inTable }, `Show in \u201c${table.title}\u201d`)),
  ];
  return subject;
}

function addMeetings(subject) {
  const found = meetingsOf(subject.ships);
  if (!found) {
    const text =
      "This page does not have the times and places of these meetings. They come from a run of cooccur with details, and are all in ";
    return subject.notes.push(element("p", { className: "note" }, text, caseFileCommand(ships.id[subject.ships[0]])));
  }
  const cells = new Map();
  for (const meeting of found) cells.set(`${meeting.place}`, [...(cells.get(`${meeting.place}`) ?? []), meeting]);
  const crowding = Math.min(1, Math.max(0.45, (40 / cells.size) ** 0.4));
  subject.dots = [...cells.values()].map((own) => ({
    series: "Where they met",
    place: own[0].place,
    radius: crowding * Math.min(3.5 + 1.5 * Math.sqrt(own.length), 12),
    tip: () => `${counted(own.length, "meeting")} of ${fewShips(subject.ships)}, from ${FORMATS.time(own[0].from)} UTC`,
    onClick: () => setTime(own[0].from),
  }));
  subject.spans = joinedSpans(found);
  subject.spanName = "Meetings";
}

function trackSpan(ship) {
  const [first, end] = fixRange(ship);
  return first < end ? [{ from: timeOf(first), to: timeOf(end - 1) }] : [];
}

function shipSubject(ship) {
  const found = [...tables.values()]
    .filter(({ name }) => name !== "ship")
    .map((table) => ({ table, rows: rowsOfShips(table, [ship]) }));
  const involved = found.filter(({ rows }) => rows.length);
  const rowsOf = (parts) => parts.flatMap(({ table, rows }) => rows.map((row) => ({ table, row })));
  const startOf = ({ table, row }) => table.values.start_ts?.[row] ?? 0;
  const events = rowsOf(involved.filter(({ table }) => table.shows !== "set")).sort((a, b) => startOf(a) - startOf(b));
  const timed = events.filter(({ table }) => eventTables.includes(table));
  const spans = [
    ...trackSpan(ship),
    ...timed.map(({ table, row }) => ({ from: table.values.start_ts[row], to: table.values.end_ts[row] })),
  ];
  const marked = events.filter(({ table, row }) => table.colours && placeOf(table, row));
  const isPartner = page.isCaseFile && !page.caseShips.includes(ships.id[ship]);
  const onPartner =
    "This page has only the results that this ship shares with those of the case. For all of them, run ";
  const identity = [
    ["Id", ships.id[ship]],
    ["IMO number", ships.imo[ship]],
    ["Type", ships.ship_type[ship]],
  ].filter(([, value]) => value);
  const tally = involved.map(({ table, rows }) => {
    const filterTable = () => (
      closeOnSmallScreen(),
      table.filter(ships.id[ship]),
      document.getElementById(table.name).scrollIntoView()
    );
    return [
      table.title,
      element(
        "button",
        { className: "link", title: "Show these in their table", onclick: filterTable },
        whole(rows.length),
      ),
    ];
  });
  return {
    title: shipLabel(ship),
    caveats: [...new Set(involved.flatMap(({ table }) => table.caveats))],
    ships: [ship],
    from: spans.reduce((least, { from }) => Math.min(least, from), Infinity),
    to: spans.reduce((most, { to }) => Math.max(most, to), -Infinity),
    spans: [],
    dots: marked.map(({ table, row }) => rowDot(table, row, placeOf(table, row), 6)),
    colours: Object.fromEntries(
      marked.map(({ table, row }) => [seriesOf(table, row), table.colours[seriesOf(table, row)]]),
    ),
    paths: [],
    notes: [
      isPartner
        ? element("p", { className: "note" }, onPartner, caseFileCommand(ships.id[ship]))
        : omissions(ships.id[ship]),
    ],
    details: [
      factList([...identity, ...tally]),
      involved.length ? null : element("p", {}, "No result on this page involves this ship."),
      ...linkList("Timeline", events),
      ...involved
        .filter(({ table }) => table.shows === "set" && !table.values.antecedent)
        .flatMap((each) => linkList(each.table.title, rowsOf([each]))),
      page.isCaseFile
        ? null
        : element(
            "p",
            { className: "caption" },
            "For a case file with this ship's track in full detail, run ",
            caseFileCommand(ships.id[ship]),
          ),
    ],
  };
}

function factList(facts) {
  const pairs = facts.map(([name, value, title = ""]) =>
    element("div", { title }, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { className: "facts" }, ...pairs);
}

/** A heading and a list of links to rows. A long list grows on request. */
function linkList(heading, rows) {
  if (!rows.length) return [];
  const list = element("ol", { className: "events" });
  const more = element("button", { onclick: () => extend(rows.length) }, `Show all ${whole(rows.length)}`);
  function extend(count) {
    list.append(...rows.slice(list.children.length, count).map(({ table, row }) => listedRow(table, row)));
    more.hidden = count >= rows.length;
  }
  extend(page.isCaseFile && heading === "Timeline" ? 200 : 10);
  return [element("h3", {}, heading), list, more];
}

function listedRow(table, row) {
  const told = table.columns.filter((column) => column.brief && table.values[column.key][row] !== null);
  const members = table.values.ships[row];
  const about = [
    ...(members.length > 1 ? [fewShips(members)] : []),
    ...told.map((column) => column.brief.split("{}").join(textOf(table, column, row))),
  ];
  const start = table.shows === "set" ? null : table.values.start_ts?.[row];
  const time = start != null && element("time", {}, FORMATS[table.shows === "event" ? "time" : "date"](start));
  return element(
    "li",
    {},
    time,
    element("span", {}, element("a", { href: rowLink(table, row) }, rowTitle(table, row)), " ", about.join(" \u00b7 ")),
  );
}

/** The subject's tracks and marks, in the form that `sceneLayer` draws. */
function subjectScene(subject) {
  const isCrowd = subject.ships.length > MOST_NAMED_SHIPS;
  const colours = {
    ...Object.fromEntries(subject.dots.map(({ series }) => [series, page.markColour])),
    ...subject.colours,
  };
  const scene = { colours, dots: subject.dots, lines: [], ships: [] };
  let anchor = subject.dots[0]?.place[1];
  for (const [position, ship] of subject.ships.entries()) {
    const series = isCrowd ? `Tracks of ${subject.ships.length} ships` : shipLabel(ship);
    const { pieces, silences } = trackBetween(ship, subject.from, subject.to);
    if (!pieces.length) continue;
    const lon = pieces[0][0][1];
    const turn = near(lon, (anchor ??= near(lon, page.home.lon))) - lon;
    const turned = (list) => (turn ? list.map((piece) => piece.map(([y, x]) => [y, x + turn])) : list);
    const bold = subject.spans.flatMap(({ from, to }) => trackBetween(ship, from, to).pieces);
    colours[series] = page.palette[isCrowd ? 0 : position];
    scene.ships.push({ ship, turn, colour: colours[series] });
    scene.lines.push({ series, pieces: turned(silences), isFaint: true, isDashed: true });
    scene.lines.push(
      { series, pieces: turned(pieces), isFaint: subject.spans.length > 0 },
      { series, pieces: turned(bold) },
    );
  }
  scene.dots = subject.dots.map((dot) => ({ ...dot, place: [dot.place[0], near(dot.place[1], anchor)] }));
  scene.lines = scene.ships.length ? scene.lines.filter(({ pieces }) => pieces.length) : subject.paths;
  if (subject.zone) {
    scene.colours[subject.zone.series] = subject.zone.colour;
    scene.lines = [subject.zone, ...scene.lines];
  }
  return scene;
}

/** One lane for each kind of event of the subject's ships, on the same axis as the time slider. */
function timelineLanes({ ships: members, from, to, spans, spanName }) {
  const percent = (time) => (100 * (Math.min(Math.max(time, from), to) - from)) / (to - from);
  const bar = (span, properties) =>
    element("a", {
      ...properties,
      tabIndex: -1,
      style: `left: ${percent(span.from)}%; width: ${percent(span.to) - percent(span.from)}%`,
    });
  const lanes = eventTables.map((table) => {
    const { start_ts: starts, end_ts: ends } = table.values;
    const rows = rowsOfShips(table, members).filter((row) => starts[row] <= to && ends[row] >= from);
    const isChosen = (row) => selection.table === table && selection.row === row;
    // Of the bars that would cover the same part of a lane, one is enough.
    const extent = (row) =>
      [starts[row], ends[row]].map((time) => Math.round((percent(time) / 100) * LANE_STEPS)).join();
    const shown = [...new Map(rows.map((row) => [isChosen(row) ? "chosen" : extent(row), row])).values()];
    const bars = shown.map((row) =>
      bar(
        { from: starts[row], to: ends[row] },
        {
          href: rowLink(table, row),
          onpointerenter: ({ target }) => (target.title = rowSummary(table, row)),
          className: isChosen(row) ? "chosen" : "",
        },
      ),
    );
    return [table.title, bars];
  });
  if (spanName)
    lanes.unshift([
      spanName,
      spans.map((span) =>
        bar(span, { title: FORMATS.time(span.from), className: "chosen", onclick: () => setTime(span.from) }),
      ),
    ]);
  return lanes
    .filter(([, bars]) => bars.length)
    .flatMap(([name, bars]) => [element("span", {}, name), element("div", { className: "lane" }, ...bars)]);
}

const slider = part("slider");
let markers = [];
let shownTime = 0;
let replay = 0;

function setTime(time) {
  const { from, to } = shownSubject;
  shownTime = Math.min(Math.max(time, from), to);
  const share = (shownTime - from) / (to - from);
  slider.value = share * slider.max;
  slider.ariaValueText = part("clock").textContent = `${FORMATS.time(shownTime)} UTC`;
  part("replay").style.setProperty("--now", `${100 * share}%`);
  for (const marker of markers) {
    const position = (marker.position = positionAt(marker.ship, shownTime));
    if (!position) marker.remove();
    else
      marker
        .setLatLng([position.place[0], position.place[1] + marker.turn])
        .setStyle({ fillOpacity: position.silentSince ? 0 : 1 })
        .addTo(shownLayer)
        .addTo(explorerMap);
  }
}

function shipMarker({ ship, turn, colour }) {
  const marker = L.circleMarker([0, 0], {
    radius: 6,
    color: "#17283a",
    weight: 1.6,
    fillColor: colour,
    className: "ship",
    pane: "markerPane",
  });
  const describe = () => {
    const { silentSince } = marker.position;
    return textNode(
      `${shipLabel(ship)}, ${silentSince ? "silent since" : "at"} ${FORMATS.time(silentSince ?? shownTime)} UTC`,
    );
  };
  return Object.assign(marker.bindTooltip(describe), { ship, turn });
}

function setPlaying(isPlaying) {
  cancelAnimationFrame(replay);
  part("play").textContent = isPlaying ? "Pause" : "Play";
  part("play").onclick = () => setPlaying(!isPlaying);
  if (!isPlaying) return;
  if (shownTime >= shownSubject.to) setTime(shownSubject.from);
  let before;
  const advance = (now) => {
    setTime(shownTime + ((now - (before ?? now)) / 1000) * part("speed").value);
    before = now;
    if (shownTime < shownSubject.to) replay = requestAnimationFrame(advance);
    else setPlaying(false);
  };
  replay = requestAnimationFrame(advance);
}

function showOnMap(subject, scene) {
  explorerMap ??= baseMap(part("map"));
  explorerMap.invalidateSize({ pan: false });
  shownLayer?.remove();
  const bounds = L.latLngBounds(scene.dots.map(({ place }) => place));
  // A set's ships may sail far between meetings, so its map is fitted to the meetings alone.
  const fitted = subject.spanName ? [] : scene.lines.filter((line) => line !== subject.zone);
  for (const piece of fitted.flatMap(({ pieces }) => pieces)) bounds.extend(L.latLngBounds(piece));
  explorerMap.fitBounds(bounds, { maxZoom: 14, padding: [28, 28], animate: false });
  shownLayer = sceneLayer(scene).addTo(explorerMap);
  markers = scene.ships.map(shipMarker);
}

function showSubject(subject) {
  const scene = (shownScene = subjectScene((shownSubject = subject)));
  const hasMap = scene.lines.length + scene.dots.length > 0;
  const hasTime = hasMap && subject.to > subject.from;
  panel.hidden = false;
  part("title").replaceChildren(subject.title, ...badges(subject.caveats));
  part("map").hidden = part("save").hidden = !hasMap;
  part("replay").hidden = !hasTime;
  if (hasMap) showOnMap(subject, scene);

  const colourOf = new Map(scene.ships.map(({ ship, colour }) => [ship, colour]));
  const key = (ship) =>
    element("span", {}, element("i", { style: `background: ${colourOf.get(ship) ?? "none"}` }), shipLink(ship));
  const marks = Object.fromEntries(
    [...scene.dots, ...(subject.zone ? [subject.zone] : [])].map(({ series }) => [series, scene.colours[series]]),
  );
  part("legend").replaceChildren(...legendNodes(marks), ...subject.ships.map(key));
  const absent = subject.ships.length - scene.ships.length;
  const notes = [
    scene.ships.length && packs.notes.onTracks,
    absent &&
      (tracks.time.length
        ? `There is no track of ${subject.ships.length > 1 ? `${absent} of these ships` : "this ship"} at that time.`
        : packs.notes.onTracks),
  ];
  part("details").replaceChildren(
    ...[
      ...subject.notes,
      ...subject.details,
      element("p", { className: "caption" }, notes.filter(Boolean).join(" ")),
    ].filter(Boolean),
  );
  part("body").scrollTop = 0;
  if (!hasTime) return;
  part("lanes").replaceChildren(...timelineLanes(subject));
  part("ends").replaceChildren(...[subject.from, subject.to].map((time) => textNode(FORMATS.time(time))));
  const speeds = [...part("speed").options];
  (speeds.find(({ value }) => value * REPLAY_S >= subject.to - subject.from) ?? speeds.at(-1)).selected = true;
  setTime(subject.spans[0]?.from ?? subject.from);
}

let opener = null;

function showExplorer() {
  setPlaying(false);
  const subject =
    selection?.ship >= 0
      ? shipSubject(selection.ship)
      : selection?.table?.shows
        ? rowSubject(selection.table, selection.row)
        : null;
  if (subject) {
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    showSubject(subject);
    part("title").focus({ preventScroll: true });
  } else if (!panel.hidden && !page.isCaseFile) {
    panel.hidden = true;
    opener?.focus({ preventScroll: true });
  }
}

/** The explorer covers a small screen, so it steps aside to show a table. */
function closeOnSmallScreen() {
  if (!page.isCaseFile && panel.offsetWidth > 0.9 * innerWidth) panel.hidden = true;
}

function buildExplorer() {
  const close = () => page.isCaseFile || go("#");
  slider.oninput = () =>
    setTime(shownSubject.from + (slider.value / slider.max) * (shownSubject.to - shownSubject.from));
  part("close").onclick = close;
  part("widen").onclick = () => (panel.classList.toggle("wide"), showExplorer());
  addEventListener(
    "keydown",
    ({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && !panel.hidden && close(),
  );
  const describe = () => ({
    spec: mapSpec(explorerMap, shownScene),
    name: selection.link.slice(1).replace(/\W+/g, "-"),
    title: shownSubject.title,
    subtitle: shownSubject.caveats,
  });
  part("save").append(...saveButtons(describe));
  onSelection(showExplorer);
}

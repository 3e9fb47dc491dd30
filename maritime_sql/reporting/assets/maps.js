// Maps, drawn by Leaflet, and the overview map of each section.

const TILE_PX = 512;
const MOST_DOTS = 5000;
const MOST_PORT_NAMES = 25;
const northing = (lat) => (Math.asinh(Math.tan((lat * Math.PI) / 180)) * 180) / Math.PI;

/** The same meridian, counted so that it lies near another. This keeps a map across 180 degrees in one piece. */
const near = (lon, other) => lon + 360 * Math.round((other - lon) / 360);

/** The rings of land or water in a tile or a view, in pixels from its top left corner. */
function ringsIn({ starts, x, y, frame, is_whole_world: repeats }, west, top, degreePx, width, height) {
  const scale = degreePx / frame.units_per_deg;
  const [rings, margin] = [[], 4];
  const middle = near(frame.lon, west + width / 2 / degreePx);
  for (const lon of repeats ? [middle - 360, middle, middle + 360] : [middle]) {
    const [left, up] = [(lon - west) * degreePx, (top - frame.northing) * degreePx];
    for (let ring = 0; ring + 1 < starts.length; ring++) {
      const corners = [];
      let [lastSide, sharedSide, skipped] = [0, 15, null];
      for (let at = starts[ring]; at < starts[ring + 1]; at++) {
        const [px, py] = [left + x[at] * scale, up + y[at] * scale];
        // Cohen-Sutherland codes: of a run of corners on one side of the view, only its ends matter.
        const side =
          (px < -margin) | ((px > width + margin) << 1) | ((py < -margin) << 2) | ((py > height + margin) << 3);
        sharedSide &= side;
        if (side && side === lastSide) skipped = at;
        else {
          if (skipped !== null) corners.push([left + x[skipped] * scale, up + y[skipped] * scale]);
          const last = corners.at(-1);
          if (!last || side !== lastSide || Math.abs(px - last[0]) + Math.abs(py - last[1]) > 0.7)
            corners.push([px, py]);
          skipped = null;
        }
        lastSide = side;
      }
      if (!sharedSide && corners.length > 2) rings.push(corners);
    }
  }
  return rings;
}

const LandLayer = L.GridLayer.extend({
  createTile({ x, y, z }) {
    const canvas = element("canvas", { width: TILE_PX * devicePixelRatio, height: TILE_PX * devicePixelRatio });
    const degreePx = (256 * 2 ** z) / 360;
    const [coast, channels] = [land, water].map((area) => {
      const path = new Path2D();
      for (const ring of ringsIn(
        area,
        (x * TILE_PX) / degreePx - 180,
        180 - (y * TILE_PX) / degreePx,
        degreePx,
        TILE_PX,
        TILE_PX,
      )) {
        path.moveTo(...ring.at(-1));
        for (const corner of ring) path.lineTo(...corner);
      }
      return path;
    });
    const pen = Object.assign(canvas.getContext("2d"), {
      fillStyle: "#f3f0e6",
      strokeStyle: "#c4bda6",
      lineWidth: 1.4,
      lineJoin: "bevel",
    });
    pen.scale(devicePixelRatio, devicePixelRatio);
    // The fill goes last, and so covers the cuts between two pieces of one coast.
    pen.stroke(coast);
    pen.fill(coast, "evenodd");
    pen.globalCompositeOperation = "destination-out";
    pen.fill(channels, "evenodd");
    return canvas;
  },
});

/** The ports in view whose names find room. */
function visiblePorts(map) {
  const [bounds, shown] = [map.getBounds(), []];
  for (const [name, lon, lat] of page.ports) {
    const place = L.latLng(lat, near(lon, bounds.getCenter().lng));
    if (!bounds.contains(place)) continue;
    const point = map.latLngToContainerPoint(place);
    if (shown.every((other) => Math.abs(other.point.x - point.x) > 115 || Math.abs(other.point.y - point.y) > 26))
      shown.push({ name, place, point });
    if (shown.length === MOST_PORT_NAMES) break;
  }
  return shown;
}

const NauticalScale = L.Control.Scale.extend({
  _updateImperial(metres) {
    const most = metres / 1852;
    const miles = this._getRoundNum(most * 1000) / 1000;
    this._updateScale(this._iScale, `${miles} nmi`, miles / most);
  },
});

const textNode = (text) => element("span", {}, text);

/** A map with land, ports and a scale. Leaflet gives it mouse, touch and keyboard control. */
function baseMap(holder) {
  const map = L.map(holder, { zoomSnap: 0.125, minZoom: 1, maxZoom: 17, fadeAnimation: false });
  map.attributionControl.setPrefix(false);
  if (page.tiles)
    L.tileLayer(page.tiles.url, { attribution: textNode(page.tiles.credit).innerHTML, zIndex: 2 }).addTo(map);
  new LandLayer({ tileSize: TILE_PX, attribution: page.coastCredit, keepBuffer: 1 }).addTo(map);
  new NauticalScale().addTo(map);
  map.createPane("ports").style.zIndex = 450;
  const ports = L.layerGroup().addTo(map);
  map.on("moveend", () => {
    ports.clearLayers();
    for (const { name, place } of visiblePorts(map)) {
      const icon = L.divIcon({ className: "port", html: textNode(name), iconSize: [7, 7] });
      L.marker(place, { icon, pane: "ports", interactive: false, keyboard: false }).addTo(ports);
    }
  });
  // The wheel scrolls the page, unless Ctrl is held or the reader has clicked the map.
  holder.addEventListener(
    "wheel",
    (event) => event.ctrlKey || holder.contains(document.activeElement) || event.stopImmediatePropagation(),
    true,
  );
  return map;
}

/**
 * Draws a scene: { lines: [{ series, pieces, isFaint, isDashed }], dots: [{ series, place, radius, tip, onClick }],
 * colours: { series: colour }, raster }. A place is [lat, lon].
 */
function sceneLayer({ lines = [], dots = [], colours, raster }, renderer) {
  const layers = raster ? [L.imageOverlay(raster.url, raster.bounds, { className: "density" })] : [];
  // Long tracks are drawn thinner, so that one does not hide another.
  const thinning =
    lines.flatMap(({ pieces }) => pieces).reduce((points, piece) => points + piece.length, 0) > 1500 ? 0.55 : 1;
  for (const { series, pieces, isFaint, isDashed } of lines) {
    const style = {
      weight: thinning * (isFaint ? 1.5 : 2.6),
      opacity: isFaint ? 0.5 : 0.85,
      dashArray: isDashed ? "2 6" : null,
    };
    layers.push(
      L.polyline(pieces, { ...style, color: colours[series], className: "track", interactive: false, renderer }),
    );
  }
  for (const { series, place, radius, tip: describe, onClick } of dots) {
    const style = { radius, fillColor: colours[series], fillOpacity: 0.75, color: "white", weight: 0.8 };
    const dot = L.circleMarker(place, { ...style, className: "dot", renderer }).bindTooltip(() => textNode(describe()));
    layers.push(onClick ? dot.on("click", onClick) : dot);
  }
  return L.layerGroup(layers);
}

/** What a map shows now, as the Vega chart that `--figures` uses, so that it can be saved. */
function mapSpec(map, { lines = [], dots = [], colours, raster }) {
  const [size, centre] = [map.getSize(), map.getCenter()];
  const degreePx = (256 * 2 ** map.getZoom()) / 360;
  const frame = {
    lon: centre.lng,
    northing: northing(centre.lat),
    units_per_deg: degreePx,
    width: size.x,
    height: size.y,
  };
  const project = ([lat, lon]) => [(lon - frame.lon) * degreePx, (frame.northing - northing(lat)) * degreePx];
  const polygon = (area) => {
    const rings = ringsIn(
      area,
      frame.lon - size.x / 2 / degreePx,
      frame.northing + size.y / 2 / degreePx,
      degreePx,
      size.x,
      size.y,
    );
    return [
      {
        type: "Polygon",
        coordinates: rings.map((ring) => [...ring, ring[0]].map(([x, y]) => [x - size.x / 2, y - size.y / 2])),
      },
    ];
  };
  const [[left, bottom], [right, top]] = raster?.bounds.map(project) ?? [[], []];
  const rows = {
    land: polygon(land),
    water: polygon(water),
    ports: visiblePorts(map).map(({ name, point }) => ({ name, x: point.x - size.x / 2, y: point.y - size.y / 2 })),
    raster: raster ? [{ url: raster.url, x: left, y: top, width: right - left, height: bottom - top }] : [],
    lines: lines.map(({ pieces, ...line }) => ({
      ...line,
      type: "MultiLineString",
      coordinates: pieces.map((piece) => piece.map(project)),
    })),
    dots: dots.map(({ series, place, radius }) => ({
      series,
      x: project(place)[0],
      y: project(place)[1],
      area: 4 * radius ** 2,
    })),
    series: Object.entries(colours).map(([name, colour]) => ({ name, colour })),
  };
  const spec = structuredClone(page.mapSpec);
  for (const each of spec.data) each.values = rows[each.name];
  spec.signals.unshift({ name: "frame", value: frame });
  return { ...spec, width: size.x, height: size.y };
}

function legendNodes(colours) {
  return Object.entries(colours).map(([name, colour]) =>
    element("span", {}, element("i", { style: `background: ${colour}` }), name),
  );
}

const placeOf = ({ values }, row, lon = page.home.lon) =>
  values.lon?.[row] == null ? null : [values.lat[row], near(values.lon[row], lon)];
const seriesOf = (table, row) => table.values.series?.[row] ?? table.noun;

/** The path of a group's middle, or the line from one end of a gap to the other. */
function pathOf(table, row, start) {
  const { path_lon: lons, path_lat: lats } = table.values;
  return lons?.[row]?.map((lon, at) => [lats[row][at], near(lon, start[1])]);
}

function outlineOf(table, zone, lon = page.home.lon) {
  const pieces = table.outlines[zone].map((ring) => ring.map(([y, x]) => [y, x + near(ring[0][1], lon) - ring[0][1]]));
  return { series: "Zone", colour: table.colours.Zone, pieces };
}

function rowDot(table, row, place, radius) {
  return {
    series: seriesOf(table, row),
    place,
    radius,
    tip: () => rowSummary(table, row),
    onClick: () => go(rowLink(table, row)),
  };
}

/** A section's map. It shows the rows of its table that match the table's filter. */
function buildOverview(name, { title, caveats, table: tableName, colours, raster }) {
  const card = document.getElementById(name);
  const table = tables.get(tableName);
  let map, layer, scene, renderer;

  function show() {
    const rows = table ? (table.matching ?? allRows(table)).filter((row) => placeOf(table, row)) : [];
    const shown = rows.slice(0, MOST_DOTS).reverse();
    const radius = shown.length > 1000 ? 3 : shown.length > 100 ? 4.5 : 6;
    const paths = shown.map((row) => ({
      series: seriesOf(table, row),
      pieces: [pathOf(table, row, placeOf(table, row))],
      isFaint: true,
    }));
    const zones = Object.keys(table?.outlines ?? {}).map((zone) => outlineOf(table, zone));
    scene = {
      colours,
      raster,
      lines: [...zones, ...paths.filter(({ pieces }) => pieces[0])],
      dots: shown.map((row) => rowDot(table, row, placeOf(table, row), radius)),
    };
    const places = raster?.bounds ?? scene.dots.map(({ place }) => place);
    map.fitBounds(places.length ? places : page.home.bounds, {
      maxZoom: 13,
      animate: false,
      padding: raster ? [0, 0] : [24, 24],
    });
    layer?.remove();
    layer = sceneLayer(scene, renderer).addTo(map);
    const which = table?.matching ? "rows that match the table's filter" : "rows of the table";
    const first = rows.length > MOST_DOTS ? `first ${whole(MOST_DOTS)} of the ` : "";
    card.querySelector(".view-note").textContent = table
      ? `The map shows the ${first}${whole(rows.length)} ${which}.`
      : "";
  }

  function draw() {
    map = baseMap(card.querySelector(".map"));
    renderer = L.canvas({ tolerance: L.Browser.mobile ? 10 : 3 });
    const used = Object.entries(colours).filter(
      ([series]) => raster || table.outlines || allRows(table).some((row) => seriesOf(table, row) === series),
    );
    card.querySelector(".legend").append(...legendNodes(Object.fromEntries(used)));
    show();
    // An enlarged image shows its squares sharply. A reduced one must be smoothed, or it loses some.
    const firstZoom = map.getZoom();
    map.on("zoomend", () => card.classList.toggle("enlarged", map.getZoom() > firstZoom + 0.7));
    if (!table) return;
    table.onFilter = show;
    const ring = L.circleMarker([0, 0], {
      radius: 12,
      color: "#17283a",
      weight: 2.5,
      fill: false,
      interactive: false,
      className: "ring",
    });
    onSelection(() => {
      const place = selection?.table === table && placeOf(table, selection.row);
      if (place) ring.setLatLng(place).addTo(map);
      else ring.remove();
    });
  }

  const drawOnce = whenNear(card, draw);
  const describe = () => (drawOnce(), { spec: mapSpec(map, scene), name, title, subtitle: caveats });
  card.querySelector(".tools").append(...saveButtons(describe));
  return { draw: drawOnce, choose: drawOnce };
}

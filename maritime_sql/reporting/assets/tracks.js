// Where a ship was, and where the ships of a set met.

const timeOf = (fix) => tracks.first_s + tracks.time[fix] * tracks.unit_s;
const fixPlace = (fix) => [tracks.lat[fix] * tracks.unit_deg, tracks.lon[fix] * tracks.unit_deg];

/** A ship's first fix, and the one after its last. */
const fixRange = (ship) => [tracks.starts[ship], tracks.starts[ship + 1]];

/** The first fix of a ship that is later than a time, by binary search. */
function fixAfter(ship, time) {
  let [low, high] = fixRange(ship);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where a ship was at a time. In a silence, that is its last fix, and `silentSince` says when that was. */
function positionAt(ship, time) {
  const [first, end] = fixRange(ship);
  const next = fixAfter(ship, time);
  if (next === first) return null;
  const [before, since] = [fixPlace(next - 1), timeOf(next - 1)];
  if (next === end || tracks.follows_silence[next])
    return { place: before, silentSince: time > since + tracks.unit_s ? since : null };
  const share = (time - since) / (timeOf(next) - since);
  return {
    place: fixPlace(next).map((after, axis) => before[axis] + share * (after - before[axis])),
    silentSince: null,
  };
}

/** A ship's track between two times: the pieces that it sailed, and the straight lines across its silences. */
function trackBetween(ship, from, to) {
  const heard = (time) =>
    [positionAt(ship, time)].filter((each) => each?.silentSince === null).map(({ place }) => place);
  const [pieces, silences] = [[heard(from)], []];
  for (let fix = fixAfter(ship, from), end = fixAfter(ship, to); fix < end; fix++) {
    if (tracks.follows_silence[fix]) {
      if (pieces.at(-1).length) silences.push([pieces.at(-1).at(-1), fixPlace(fix)]);
      pieces.push([]);
    }
    pieces.at(-1).push(fixPlace(fix));
  }
  pieces.at(-1).push(...heard(to));
  // A lone fix is drawn as a line of no length.
  return {
    pieces: pieces.filter((piece) => piece.length).map((piece) => (piece.length > 1 ? piece : [piece[0], piece[0]])),
    silences,
  };
}

/** The cells and time slots that held all of these ships, or null if the page does not have them. */
function meetingsOf(members) {
  const lists = members.map((ship) => meetings.instance.subarray(meetings.starts[ship], meetings.starts[ship + 1]));
  if (lists.some((list) => !list.length)) return null;
  const shared = lists.reduce((kept, list) => kept.filter(Set.prototype.has, new Set(list)));
  return Array.from(shared, (instance) => {
    const from = meetings.first_s + meetings.slot[instance] * meetings.slot_s;
    const cell = meetings.cell[instance];
    return { from, to: from + meetings.slot_s, place: [meetings.lat[cell] / 1e5, meetings.lon[cell] / 1e5] };
  });
}

/** Spans of time in order, with those that touch joined. */
function joinedSpans(spans) {
  const joined = [];
  for (const { from, to } of spans) {
    if (joined.length && from <= joined.at(-1).to) joined.at(-1).to = Math.max(to, joined.at(-1).to);
    else joined.push({ from, to });
  }
  return joined;
}

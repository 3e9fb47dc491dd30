// The search box, which finds a ship by its id, name or IMO number.

const MOST_FOUND = 12;

/** The ships that have every word, whole matches first. Failing that, those that a word names: a pasted list. */
function findShips(query) {
  const words = wordsOf(query);
  ships.texts ??= ships.id.map((id, ship) =>
    [id, ships.name[ship], ships.imo[ship]].filter(Boolean).map((text) => text.toLowerCase()),
  );
  const every = [...ships.id.keys()];
  const isNamed = (ship) => ships.texts[ship].some((text) => text === words.join(" ") || words.includes(text));
  const partly = every.filter((ship) => words.every((word) => ships.texts[ship].some((text) => text.includes(word))));
  return partly.length
    ? [...partly.filter(isNamed), ...partly.filter((ship) => !isNamed(ship))]
    : every.filter(isNamed);
}

/** Links to the results that involve all of these ships. */
function sharedResults(members) {
  return [...tables.values()].flatMap((table) =>
    rowsOfShips(table, members.slice(0, 1))
      .filter((row) => members.every((ship) => table.values.ships[row].includes(ship)))
      .slice(0, 3)
      .map((row) => element("a", { href: rowLink(table, row) }, rowSummary(table, row))),
  );
}

function buildSearch() {
  const form = document.getElementById("search");
  const [input, results] = [form.querySelector("input"), form.querySelector(".results")];
  form.hidden = !ships.id.length;

  function showResults() {
    const query = input.value.trim();
    results.hidden = !query;
    if (!query) return;
    const found = findShips(query);
    const links = found.slice(0, MOST_FOUND).map((ship) => {
      const link = shipLink(ship);
      link.append(element("small", {}, ships.ship_type[ship]));
      return link;
    });
    const shared = found.length > 1 && found.length <= wordsOf(query).length ? sharedResults(found) : [];
    const others = page.isCaseFile
      ? [" This page has only the ships of one case. For another, run ", caseFileCommand(query)]
      : [];
    const notes = [
      found.length > MOST_FOUND &&
        element("p", {}, `${counted(found.length - MOST_FOUND, "more ship")} match. Type more to narrow the search.`),
      !found.length && element("p", {}, "No ship on this page has that id, name or IMO number.", ...others),
      omissions(found.length === 1 ? ships.id[found[0]] : query),
    ];
    results.replaceChildren(...shared, ...links, ...notes.filter(Boolean));
  }

  input.oninput = input.onfocus = showResults;
  form.onkeydown = (event) => {
    const stops = [input, ...results.querySelectorAll("a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops[stops.indexOf(document.activeElement) + move]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape" && !results.hidden) results.hidden = true;
    else return;
    event.preventDefault();
  };
  // Giving the focus back to the box, as closing the explorer does, must not open the list again.
  results.onclick = ({ target }) => target.closest("a") && ((input.value = ""), input.focus(), (results.hidden = true));
  onSelection(() => (results.hidden = true));
  addEventListener("pointerdown", ({ target }) => form.contains(target) || (results.hidden = true));
}

// Search, severity filters and links. The page is complete without this, and it never writes markup.

/** A search with at most this many hits opens the groups that hold them. */
const FEW = 200;

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const stickyBar = all(document, ".toolbar")[0];
const tiles = all(document, ".tile");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {string}
 */
function textOf(parent, selector) {
  return parent.querySelector(selector)?.textContent ?? "";
}

/**
 * One spelling for `disks[].legacy_bus` and `disks.legacyBus`. Each step of a path has a dot on either side.
 * @param {string} text
 * @returns {string}
 */
function steps(text) {
  return `.${text.toLowerCase().replace(/_|\[]|{}/g, "").replace(/[\s/:]+/g, ".")}.`.replace(/\.+/g, ".");
}

const groups = all(document, ".group").map((group) => ({
  group,
  title: steps(textOf(group, "h2")),
  counter: all(group, ".count")[0],
  sections: all(group, "section").map((section) => ({
    section,
    cards: all(section, ".card").map((card) => {
      const names = [textOf(card, ".subject"), ...textOf(card, ".also").split("\n").filter(Boolean)];
      const words = steps(`${textOf(card, ".badge")} ${textOf(card, ".line")} ${card.dataset.words}`);
      return { card, hit: all(card, ".hit")[0], names, paths: names.map(steps), words };
    }),
  })),
}));
const cards = groups.flatMap(({ sections }) => sections.flatMap(({ cards }) => cards));

/**
 * A term that is a whole name, or whole steps of a path, finds only that. Any other may stand anywhere in a row.
 * @param {string} term
 * @returns {{text: string, isName: boolean}}
 */
function meaning(term) {
  const whole = steps(term);
  const isName =
    groups.some(({ title }) => title === whole) || cards.some(({ paths }) => paths.some((path) => path.includes(whole)));
  return { text: isName ? whole : whole.slice(1, -1), isName };
}

/** @returns {string[]} */
function pressed() {
  return tiles.filter((tile) => tile.ariaPressed === "true").map((tile) => tile.dataset.severity ?? "");
}

/** @returns {void} */
function filter() {
  const terms = search.value.split(/\s+/).filter(Boolean).map(meaning);
  const severities = pressed();
  const isFiltering = terms.length > 0 || severities.length > 0;
  let hits = 0;
  for (const { group, title, counter, sections } of groups) {
    const hitsBeforeGroup = hits;
    const open = terms.filter(({ text, isName }) => (isName ? title !== text : !title.includes(text)));
    for (const { section, cards } of sections) {
      const hitsBeforeSection = hits;
      for (const { card, hit, names, paths, words } of cards) {
        const at = paths.findIndex((path) =>
          open.every(({ text, isName }) => path.includes(text) || (!isName && words.includes(text))),
        );
        card.hidden = at < 0 || (severities.length > 0 && !severities.includes(card.dataset.severity ?? ""));
        hit.textContent = at > 0 ? `Also at ${names[at]}` : "";
        hits += card.hidden ? 0 : 1;
      }
      section.hidden = hits === hitsBeforeSection;
    }
    // A release is found by its version even if nothing changed in it.
    group.hidden = isFiltering && hits === hitsBeforeGroup && (open.length > 0 || severities.length > 0);
    counter.textContent = String(hits - hitsBeforeGroup || "");
  }
  const found = groups.filter(({ group }) => isFiltering && !group.hidden);
  if (hits <= FEW || found.length === 1) {
    found.forEach(({ group }) => group.setAttribute("open", ""));
  }
  shown.textContent = `${hits} of ${cards.length} shown`;
}

/**
 * Filters, and keeps the filter with this step of the browser's history.
 * @returns {void}
 */
function filterAndRemember() {
  filter();
  history.replaceState({ text: search.value, severities: pressed() }, "");
}

/**
 * @param {{text: string, severities: string[]}} state
 * @returns {void}
 */
function setFilter({ text, severities }) {
  search.value = text;
  tiles.forEach((tile) => (tile.ariaPressed = String(severities.includes(tile.dataset.severity ?? ""))));
  filterAndRemember();
}

/**
 * Opens what the address links to, even if a filter hides it or a part of it.
 * @returns {void}
 */
function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("[hidden]") || target?.matches(".group")) {
    setFilter({ text: "", severities: [] });
  } else {
    filterAndRemember();
  }
  for (const details of [target, target?.closest(".group")]) {
    details?.setAttribute("open", "");
  }
  target?.scrollIntoView();
}

/**
 * A step that has been visited gets its filter back, and a new one follows its link.
 * @returns {void}
 */
function arrive() {
  if (history.state) {
    setFilter(history.state);
    document.getElementById(location.hash.slice(1))?.closest(".group")?.setAttribute("open", "");
  } else {
    followLink();
  }
}

search.addEventListener("input", filterAndRemember);
for (const tile of tiles) {
  tile.toggleAttribute("disabled", !cards.some(({ card }) => card.dataset.severity === tile.dataset.severity));
  tile.addEventListener("click", () => {
    tile.ariaPressed = String(tile.ariaPressed !== "true");
    filterAndRemember();
  });
}
// A link to where the page already is makes no new step.
for (const link of all(document, ".chart a")) {
  link.addEventListener("click", () => link.getAttribute("href") === location.hash && followLink());
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
// The browser takes what lies under the sticky bar for visible.
addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLElement && target.closest(".group") && target.matches(":focus-visible")) {
    requestAnimationFrame(() =>
      scrollBy(0, Math.min(0, target.getBoundingClientRect().top - stickyBar.getBoundingClientRect().bottom)),
    );
  }
});
addEventListener("popstate", arrive);
arrive();

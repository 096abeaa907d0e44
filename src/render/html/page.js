// Search, severity filters and links. The page is complete without this, and it never writes markup.

/** A search with at most this many hits opens the modules that hold them. */
const FEW = 200;

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const tiles = all(document, ".tile");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
}

const groups = all(document, ".group").map((group) => ({
  group,
  counter: all(group, ".count")[0],
  sections: all(group, "section").map((section) => ({
    section,
    cards: all(section, ".card").map((card) => ({
      card,
      words: `${card.firstElementChild?.textContent} ${card.dataset.also}`.toLowerCase(),
    })),
  })),
}));
const total = all(document, ".card").length;

/** @returns {void} */
function filter() {
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const tones = tiles.filter((tile) => tile.ariaPressed === "true").map((tile) => tile.dataset.tone);
  const isFiltering = terms.length > 0 || tones.length > 0;
  let hits = 0;
  for (const { group, counter, sections } of groups) {
    const hitsBeforeGroup = hits;
    for (const { section, cards } of sections) {
      const hitsBeforeSection = hits;
      for (const { card, words } of cards) {
        const hasTone = tones.length === 0 || tones.includes(card.dataset.tone);
        card.hidden = !(hasTone && terms.every((term) => words.includes(term)));
        hits += card.hidden ? 0 : 1;
      }
      section.hidden = hits === hitsBeforeSection;
    }
    group.hidden = isFiltering && hits === hitsBeforeGroup;
    counter.textContent = String(hits - hitsBeforeGroup || "");
  }
  if (isFiltering && hits <= FEW) {
    groups.filter(({ group }) => !group.hidden).forEach(({ group }) => group.setAttribute("open", ""));
  }
  shown.textContent = `${hits} of ${total} shown`;
}

/**
 * Opens what the address links to, even if a filter hides it.
 * @returns {void}
 */
function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("[hidden]")) {
    search.value = "";
    tiles.forEach((tile) => (tile.ariaPressed = "false"));
    filter();
  }
  for (const details of [target, target?.closest(".group")]) {
    details?.setAttribute("open", "");
  }
  target?.scrollIntoView();
}

search.addEventListener("input", filter);
for (const tile of tiles) {
  // A history counts its compatible changes without listing them.
  tile.toggleAttribute("disabled", !document.querySelector(`.card[data-tone="${tile.dataset.tone}"]`));
  tile.addEventListener("click", () => {
    tile.ariaPressed = String(tile.ariaPressed !== "true");
    filter();
  });
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", followLink);
filter();
followLink();

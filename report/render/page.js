// Adds sorting, filtering and hints to a page that is complete without them.
"use strict";

const FEWEST_ROWS_TO_FILTER = 8;
const NS_PER_UNIT = { "µs": 1e3, ms: 1e6, s: 1e9 };
// page.css can pin three columns. They may cover this share of the frame.
const MOST_PINNED = 3, PINNED_SHARE = 0.65;
// In characters: a printed line, and what wrapping leaves of a long text.
const PRINTED_LINE = 114, WRAPPED_TEXT = 15;
const collator = new Intl.Collator("en", { numeric: true });

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const headingsOf = (table) => [...table.tHead.rows[0].cells];

// A verdict's rank, a figure, or a text; null for a cell with nothing to sort by.
function valueOf(cell) {
  if (cell.dataset.rank) return Number(cell.dataset.rank);
  if (!cell.classList.contains("number")) return /^-?$/.test(cell.textContent) ? null : cell.textContent;
  const [figure, unit] = cell.textContent.split(" ");
  const value = parseFloat(figure.replace(/^[≤≥≈]/, "")) * (NS_PER_UNIT[unit] ?? 1);
  return isNaN(value) ? null : value;
}

// Empty cells stay last in both directions, and equal ones keep the page's own order.
function sortRows({ table, rows, choice: { column, direction } }) {
  headingsOf(table).forEach((heading, index) => {
    heading.ariaSort = index !== column ? null : direction > 0 ? "ascending" : "descending";
  });
  const sorted = rows.map((row) => [valueOf(row.cells[column]), row]).sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  table.tBodies[0].replaceChildren();
  for (const [, row] of sorted) table.tBodies[0].append(row);
}

function addSorting(view) {
  for (const heading of headingsOf(view.table)) {
    const button = make("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      view.choice.column = heading.cellIndex;
      view.choice.direction = heading.ariaSort === "ascending" ? -1 : 1;
      sortRows(view);
      remember();
    });
  }
  if (view.choice.direction) sortRows(view);
}

function filterRows({ rows, choice: { query = "" } }, output) {
  const matches = query.trim()
    ? rowsMatching(query, rows.map((row) => [...row.cells].map((cell) => cell.textContent)))
    : rows.map(() => true);
  rows.forEach((row, index) => { row.hidden = !matches[index]; });
  const shown = matches.filter(Boolean).length;
  const [rest] = query.match(UNNAMED_REST) ?? [];
  output.className = shown && !rest ? "" : "notice";
  output.value = !query.trim() ? `${rows.length} rows`
    : !shown ? `None of the ${rows.length} rows matches.`
    : `${shown} of ${rows.length} rows${rest ? `, without those of “${rest}”` : ""}`;
}

function addFilter(view) {
  // With autocomplete, the browser would put a text back by itself, and no event would tell.
  const input = make("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows",
    autocomplete: "off", autocapitalize: "off", spellcheck: false, value: view.choice.query ?? "" });
  const output = make("output");
  input.addEventListener("input", () => {
    view.choice.query = input.value;
    filterRows(view, output);
    fit(view);
    remember();
  });
  view.tools.prepend(input, output);
  filterRows(view, output);
}

// Keeps the columns that name a row in view, and returns where they end.
function pinKeys({ frame, table }) {
  let left = 0, pinning = true;
  headingsOf(table).slice(0, Math.min(table.dataset.keys, MOST_PINNED)).forEach((heading, index) => {
    const { width } = heading.getBoundingClientRect();
    pinning &&= !index || left + width <= PINNED_SHARE * frame.clientWidth;
    table.style.setProperty(`--left-${index}`, pinning ? `${left}px` : "");
    table.style.setProperty(`--above-${index}`, pinning ? "1" : "");
    left += pinning ? width : 0;
  });
  return left;
}

function hintOfTable({ frame, table, pinned }) {
  const start = frame.getBoundingClientRect().left + frame.clientLeft;
  const boxes = headingsOf(table).map((heading) => heading.getBoundingClientRect());
  const isPinned = (index) => !index || table.style.getPropertyValue(`--left-${index}`);
  const before = boxes.filter((box, index) => !isPinned(index) && box.left < start + pinned - 2).length;
  const after = boxes.filter((box) => box.right > start + frame.clientWidth + 2).length;
  const below = frame.scrollHeight - frame.scrollTop > frame.clientHeight + 2;
  return [before && `← ${counted(before, "column")}`, after && `${counted(after, "more column")} →`,
    below && "more rows ↓"].filter(Boolean).join(" · ") || "The table scrolls.";
}

// Frees a frame whose content fits, so that its headings stick to the window; else says what is hidden.
function fit(view) {
  const { frame, table, hint, tools } = view;
  if (frame.closest("details:not([open])")) return;
  const fits = table.offsetWidth <= tools.offsetWidth;
  frame.classList.toggle("fits", fits);
  frame.tabIndex = fits ? -1 : 0;
  view.pinned = pinKeys(view);
  hint.textContent = fits ? "" : hintOfTable(view);
}

// `choice` is what the reader did with the frame's table.
function enhance(frame, choice) {
  const table = frame.querySelector("table"), fold = frame.closest("details");
  const view = { frame, table, choice, rows: [...table.tBodies[0].rows],
    tools: make("div", { className: "tools" }), hint: make("span", { className: "hint" }) };
  view.tools.append(view.hint);
  frame.before(view.tools);
  if (view.rows.length > 1) addSorting(view);
  if (view.rows.length >= FEWEST_ROWS_TO_FILTER) addFilter(view);
  frame.addEventListener("scroll", () => { view.hint.textContent = hintOfTable(view); });
  if (fold) fold.open = Boolean(choice.open);
  fold?.addEventListener("toggle", () => {
    fit(view);
    if (Boolean(choice.open) === fold.open || openedForPrint.length) return;
    choice.open = fold.open;
    remember();
  });
  return view;
}

function printedWidth(table, column) {
  const widths = [...table.rows].map(({ cells: { [column]: cell } }) => {
    if (cell.matches(".long, .prose")) return WRAPPED_TEXT;
    const text = cell.textContent.replace(cell.querySelector("small")?.textContent ?? "", "");
    const pieces = cell.matches("td.number") ? [text] : text.split(/(?<=[ _=/,-])/);
    return Math.max(...pieces.map((piece) => piece.length)) + Number(cell.style.getPropertyValue("--room") || 1);
  });
  return widths.reduce((a, b) => Math.max(a, b)) + 1.5;
}

// The columns of each printed part: the keys, and as many of the others as fit the paper.
function partsOf(table) {
  const widths = headingsOf(table).map((_, column) => printedWidth(table, column));
  const keys = [...widths.keys()].slice(0, table.dataset.keys), parts = [];
  for (let column = keys.length; column < widths.length; column++) {
    const used = parts.at(-1)?.reduce((sum, each) => sum + widths[each], 0) ?? Infinity;
    if (used + widths[column] > PRINTED_LINE) parts.push([...keys]);
    parts.at(-1).push(column);
  }
  return parts;
}

function splitForPrint({ frame, table }) {
  const parts = partsOf(table);
  if (parts.length < 2) return;
  const holder = make("div", { className: "parts" });
  for (const columns of parts) {
    const part = holder.appendChild(make("table"));
    const head = part.createTHead(), body = part.createTBody();
    for (const row of table.rows) {
      (row.parentNode === table.tHead ? head : body).appendChild(make("tr"))
        .append(...columns.map((column) => row.cells[column].cloneNode(true)));
    }
  }
  frame.before(holder);
}

// The page's entry in the history holds the choices, so they come back with it.
function remember() {
  history.replaceState({ page, choices: views.map((view) => view.choice) }, "");
}

// A reload may bring another report, whose tables the choices do not suit.
const page = [...document.querySelectorAll("h1, thead")].map((part) => part.textContent).join() + document.images.length;
const remembered = history.state?.page === page ? history.state.choices : [];
const views = [...document.querySelectorAll(".frame")].map((frame, index) => enhance(frame, remembered[index] ?? {}));
views.forEach(fit);
for (const event of ["load", "resize"]) addEventListener(event, () => views.forEach(fit));
addEventListener("hashchange", remember);

let openedForPrint = [];
function leavePrint() {
  for (const parts of document.querySelectorAll(".parts")) parts.remove();
  for (const fold of openedForPrint.splice(0)) fold.open = false;
}
addEventListener("afterprint", leavePrint);
addEventListener("beforeprint", () => {
  leavePrint();
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const fold of openedForPrint) fold.open = true;
  views.forEach(splitForPrint);
});

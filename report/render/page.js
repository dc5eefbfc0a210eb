// Adds sorting and filtering to tables that are complete without it.
"use strict";

const FEWEST_ROWS_TO_FILTER = 8;
const NS_PER_UNIT = { "µs": 1e3, ms: 1e6, s: 1e9 };
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(cell) {
  const [figure, unit] = cell.textContent.split(" ");
  return parseFloat(figure.replace(/^[≤≥≈]/, "")) * (NS_PER_UNIT[unit] ?? 1);
}

// Cells without a number stay last in both directions.
function compareNumbers(a, b, direction) {
  const [x, y] = [numberIn(a), numberIn(b)];
  return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : direction * (x - y);
}

function sortBy(table, header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first.cells[header.cellIndex], second.cells[header.cellIndex]];
    return header.classList.contains("number")
      ? compareNumbers(a, b, direction)
      : direction * collator.compare(a.textContent, b.textContent);
  });
  for (const row of rows) table.tBodies[0].append(row);
}

function addSorting(table) {
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sortBy(table, header));
  }
}

function addFilter(table) {
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter rows";
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  table.parentNode.before(input);
}

for (const table of document.querySelectorAll("table")) {
  if (table.tBodies[0].rows.length > 1) addSorting(table);
  if (table.tBodies[0].rows.length >= FEWEST_ROWS_TO_FILTER) addFilter(table);
}
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});

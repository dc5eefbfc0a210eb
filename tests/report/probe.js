// What browser.py looks at in a page. It goes by what is drawn where, and not by the page's classes.
const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const box = (element) => element.getBoundingClientRect();
const headingsOf = (table) => [...table.tHead.rows[0].cells];
const rowsOf = (table) => all("tbody tr", table);
const distinct = (values) => values.filter((value, index) => value !== values[index - 1]);

// The first table of calls, hosts or steps; on paper, all its parts.
function mainTables() {
  const tables = all("table").filter((table) => /^(case|host|first result)$/.test(headingsOf(table)[0].textContent));
  return tables.filter((table) => table.parentNode === tables[0].parentNode);
}

// Where the cell's text ends: that of its suffix, or else the rest.
function rightEdge(cell, ofSuffix) {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range();
  let edge = null;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (Boolean(node.parentNode.closest("small")) !== ofSuffix || !node.data.trim()) continue;
    range.setStart(node, node.data.trimEnd().length - 1);
    range.setEnd(node, node.data.trimEnd().length);
    edge = box(range).right;
  }
  return edge;
}

// The headings of the columns in which some figure's cell is at fault.
function columnsWhere(isFaulty) {
  return all("table").flatMap((table) => headingsOf(table).filter((heading) =>
    getComputedStyle(heading).textAlign === "right" &&
    rowsOf(table).some((row) => isFaulty(row.cells[heading.cellIndex], heading)))).map((heading) => heading.textContent);
}

function layout() {
  const root = document.documentElement;
  return {
    overflows: root.scrollWidth > root.clientWidth,
    misaligned: columnsWhere((cell, heading) =>
      rightEdge(cell, false) !== null && Math.abs(rightEdge(cell, false) - rightEdge(heading, false)) > 1),
    spilt: columnsWhere((cell) => rightEdge(cell, true) > box(cell).right + 1),
    headings: [...new Set(mainTables().flatMap(headingsOf).map((heading) => heading.textContent))],
    rows: rowsOf(mainTables()[0]).length,
    controls: all("input, button").length,
    closed: all("details:not([open])").length,
  };
}

function isInSight(cell) {
  const { left, right, top, bottom } = box(cell);
  return cell.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
}

// With the table's last cell in view: the labels of its row and column that are not.
function lostLabels(table) {
  const row = rowsOf(table).at(-1), headings = headingsOf(table);
  row.lastChild.scrollIntoView({ block: "end", inline: "end" });
  const labels = [row.cells[0], ...(headings[1].textContent === "path" ? [row.cells[1]] : []), headings.at(-1)];
  const lost = labels.filter((cell) => !isInSight(cell)).map((cell) => cell.textContent);
  table.parentNode.scrollTo(0, 0);
  return lost;
}

// In px on the screen.
function smallestLabel(image) {
  const svg = atob(image.currentSrc.split(",")[1]);
  const sizes = [...svg.matchAll(/font-size="([\d.]+)"/g)].map(([, size]) => Number(size));
  return Math.min(...sizes) * box(image).width / svg.match(/viewBox="0 0 ([\d.]+)/)[1];
}

async function onScreen() {
  // An image takes a moment to change to the rendition for a new width.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  for (const fold of [...document.querySelectorAll("details")].slice(0, 3)) fold.open = true;
  dispatchEvent(new Event("resize"));
  const [table] = mainTables(), frame = table.parentNode;
  const hintOf = (each) => each.previousElementSibling?.innerText.match(/\d+ more col.*|.*scrolls.*/)?.[0];
  const frames = all("table").map((each) => each.parentNode);
  return {
    title: document.title,
    width: innerWidth,
    dark: parseInt(getComputedStyle(document.body).backgroundColor.slice("rgb(".length)) < 128,
    brokenImages: [...document.images].filter((image) => !image.naturalWidth).length,
    descriptions: [...document.images].map((image) => image.alt),
    smallestLabel: Math.min(...[...document.images].map(smallestLabel)),
    clippedPlots: [...document.images].filter((image) => box(image).right > innerWidth).length,
    hint: hintOf(frame),
    hiddenColumns: headingsOf(table).filter((heading) => box(heading).right > box(frame).left + frame.clientWidth + 3).length,
    unhinted: frames.filter((each) => each.scrollWidth > each.clientWidth + 1 && !hintOf(each)).map((each) => each.innerText.slice(0, 30)),
    ...layout(),
    lostLabels: all("table").flatMap(lostLabels),
  };
}

function onPaper() {
  dispatchEvent(new Event("beforeprint"));
  const seen = layout();
  dispatchEvent(new Event("afterprint"));
  return seen;
}

// The column's values, or for figures the rows' names: at first, and after one click and two.
function sorted(title) {
  const [table] = mainTables(), heading = headingsOf(table).find((each) => each.textContent === title);
  const column = getComputedStyle(heading).textAlign === "right" ? 0 : heading.cellIndex;
  const read = () => distinct(rowsOf(table).map((row) => row.cells[column].textContent));
  const click = () => (heading.querySelector("button").click(), read());
  const seen = { first: read(), up: click(), down: click() };
  click();
  return seen;
}

function filterState() {
  return {
    query: all("input")[0]?.value,
    names: [...new Set(rowsOf(mainTables()[0]).map((row) => row.cells[0].textContent))],
    status: all("output")[0]?.value,
  };
}

function filtered(queries) {
  return Object.fromEntries(queries.map((query) => {
    const [input] = all("input");
    input.value = query;
    input.dispatchEvent(new Event("input"));
    return [query, filterState()];
  }));
}

// Appended to a page by page.bats: uses it as a reader would, and notes what happens.
addEventListener("load", () => {
  const table = [...document.querySelectorAll("table")]
    .find((each) => each.querySelector("th").textContent.startsWith("case"));
  const names = () => [...table.tBodies[0].rows].filter((row) => row.offsetHeight)
    .map((row) => row.cells[0].textContent);
  const found = {
    title: document.title,
    brokenImages: [...document.images].filter((image) => !image.naturalWidth).length,
    dark: parseInt(getComputedStyle(document.body).backgroundColor.slice("rgb(".length)) < 128,
  };
  const filter = document.querySelector("input");
  const type = (text) => {
    filter.value = text;
    filter.dispatchEvent(new Event("input"));
  };
  type("GETRANDOM");
  found.filtered = names();
  type("");
  const header = table.querySelectorAll("th button")[1];
  header.click();
  found.sorted = names().slice(0, 3);
  header.click();
  found.reversed = names()[0];
  dispatchEvent(new Event("beforeprint"));
  found.closedInPrint = document.querySelectorAll("details:not([open])").length;
  found.overflows = document.documentElement.scrollWidth > innerWidth;
  document.body.dataset.probe = btoa(JSON.stringify(found));
});

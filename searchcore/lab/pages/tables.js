// A click on a column's head sorts by it; a second click reverses. Cells with no number come last.
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(table, head) {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first.cells[head.cellIndex], second.cells[head.cellIndex]];
    const [hasA, hasB] = ["order" in a.dataset, "order" in b.dataset];
    if (hasA !== hasB) return hasA ? -1 : 1;
    return sign * (hasA ? a.dataset.order - b.dataset.order : collator.compare(a.textContent, b.textContent));
  });
  for (const row of rows) table.tBodies[0].append(row);
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const head of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.textContent = head.textContent;
    head.replaceChildren(button);
    head.addEventListener("click", () => sortBy(table, head));
  }
}

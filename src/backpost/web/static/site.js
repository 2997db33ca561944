// A league's tables: sorting by a column, choosing a subject, and totals or values per game.
"use strict";
(() => {
  const UNKNOWN = "–";
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  function sort(table) {
    const heading = table.querySelector("th[aria-sort]");
    if (!heading) return;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
    const isText = heading.classList.contains("text");
    const keyOf = (row) => {
      const cell = row.cells[heading.cellIndex];
      return cell.dataset.order ?? cell.textContent.trim();
    };
    const numberOf = (text) => parseFloat(text.replaceAll(",", ""));
    const compare = (a, b) => {
      if (isText) return sign * collator.compare(a, b);
      // What is unknown comes last, whichever way the column runs.
      return (a === UNKNOWN) - (b === UNKNOWN) || sign * (numberOf(a) - numberOf(b)) || 0;
    };
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => compare(keyOf(a), keyOf(b))));
  }

  for (const table of document.querySelectorAll("table[data-sortable]")) {
    const headings = [...table.tHead.rows[0].cells];
    for (const heading of headings) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => {
        const before = heading.getAttribute("aria-sort");
        const ascending = before ? before === "descending" : heading.classList.contains("text");
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
        sort(table);
      });
    }
  }

  for (const controls of document.querySelectorAll(".stats .choices")) {
    const table = controls.parentNode.querySelector("table");
    const subject = controls.querySelector("select");
    const show = () => {
      for (const heading of table.querySelectorAll("th[data-group]")) {
        const hidden = heading.dataset.group !== subject.value;
        for (const row of table.rows) row.cells[heading.cellIndex].hidden = hidden;
      }
    };
    subject.addEventListener("change", show);
    show();
    controls.hidden = false;
    controls.querySelector("input")?.addEventListener("change", () => {
      for (const cell of table.querySelectorAll("[data-other]")) {
        [cell.textContent, cell.dataset.other] = [cell.dataset.other, cell.textContent];
      }
      sort(table);
    });
  }
})();

// A table's text is only ever read from the page here, never written into this script.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A table that does not fit turns into cards, in which each cell names its column.
function fit(grid) {
  grid.classList.remove("cards");
  grid.classList.toggle("cards", grid.scrollWidth > grid.clientWidth + 1);
}
for (const grid of all(".grid")) {
  const headings = all("th", grid).map((heading) => heading.textContent);
  for (const cell of all("td", grid)) cell.dataset.label = headings[cell.cellIndex] ?? "";
}
const fitAll = () => all(".grid").forEach(fit);
addEventListener("resize", fitAll);
addEventListener("toggle", fitAll, true);

// A click sorts, a second one turns the order round, and a third restores the first order.
function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = all("th", table);
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    heading.dataset.name = heading.textContent;
    button.append(...heading.childNodes);
    heading.append(button);
    const isNumeric = heading.classList.contains("number");
    const text = (row) => row.cells[column].textContent;
    const number = (row) => Number(text(row).replaceAll(",", ""));
    const rising = isNumeric
      ? (a, b) => number(a) - number(b)
      : (a, b) => text(a).localeCompare(text(b), undefined, { numeric: true });
    const orders = { ascending: rising, descending: (a, b) => rising(b, a) };
    const turns = isNumeric ? ["descending", "ascending"] : ["ascending", "descending"];
    button.addEventListener("click", () => {
      const turn = turns[turns.indexOf(heading.getAttribute("aria-sort")) + 1];
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      if (turn) heading.setAttribute("aria-sort", turn);
      body.append(...(turn ? [...rows].sort(orders[turn]) : rows));
    });
  });
}

// Text as it is typed or pasted in any script, with no regard to case or spaces.
function plain(text) {
  const typed = text.normalize("NFKC").toLowerCase().replaceAll("、", ",");
  const inAscii = typed.replaceAll("≤", "<=").replaceAll("≥", ">=");
  return inAscii.replace(/\s*([<>=,{}]+)\s*/g, "$1").replace(/\s+/g, " ").trim();
}

// A list, or a whole rule, as its conditions. A set becomes one for each of its values.
function partsOf(text, isName) {
  const inWords = text.replace(/^if /, "").replace(/\}(?=and |then )/g, "} ");
  const outsideBraces = /(?: and | then (?:add to the score of )?|[,;])(?![^{]*\})/;
  return inWords.split(outsideBraces).map(plain).filter(Boolean).flatMap((part) => {
    const [, name, members] = (!isName(part) && part.match(/^(.*) in\{(.*)\}$/)) || [];
    return name ? members.split(",").map((value) => `${name}=${value}`) : [part];
  });
}

// A whole name finds just the rules that have it. Any other text finds those that contain it.
function makeFilterable(listing) {
  const rows = all("tbody tr", listing);
  const names = JSON.parse(listing.dataset.names);
  const [byClass, byColumn, byText] = all("#class, #column, #filter");
  const terms = names.map((each) => [each.decision, ...each.columns, ...each.conditions].map(plain));
  const values = names.map((each) => each.values.map(plain));
  const lines = rows.map((row, place) => plain([row.cells[0].textContent, ...terms[place]].join(" | ")));
  const isName = (text) => terms.some((each) => each.includes(text));

  function having(text) {
    const whole = [terms, values].map((lists) => lists.map((each) => each.includes(text)));
    return whole.find((flags) => flags.includes(true)) ?? lines.map((line) => line.includes(text));
  }

  function matching(typed) {
    const isWhole = isName(typed) || values.some((each) => each.includes(typed));
    const byPart = (isWhole ? [typed] : partsOf(typed, isName)).map(having);
    const flags = rows.map((_, place) => byPart.every((each) => each[place]));
    return flags.includes(true) ? flags : having(typed); // a value may hold a comma, or "and"
  }

  function filter() {
    const typed = plain(byText.value.split("\t").slice(0, 2).join(",")); // of a row, not its figures
    const matches = matching(typed);
    rows.forEach((row, place) => {
      const { decision, columns } = names[place];
      row.hidden = !(
        (!byClass.selectedIndex || decision === byClass.value) &&
        (!byColumn.selectedIndex || columns.includes(byColumn.value)) &&
        matches[place]
      );
    });
    const limits = [
      byClass.selectedIndex && `class ${byClass.value}`,
      byColumn.selectedIndex && `column ${byColumn.value}`,
      typed && `“${byText.value.trim()}”`,
    ].filter(Boolean);
    const count = rows.filter((row) => !row.hidden).length;
    const hasNoRule = byClass.selectedIndex && !names.some((each) => each.decision === byClass.value);
    const hint = hasNoRule ? " This class has no rule, and wins only where no other outscores it." : "";
    const said = `Showing ${count} of ${rows.length} rules, for ${limits.join(" and ")}.${hint}`;
    document.querySelector("#matches").textContent = limits.length ? said : "";
    fitAll();
  }

  for (const control of [byClass, byColumn, byText]) control.addEventListener("input", filter);
  // After Back, the browser restores the controls without an event.
  addEventListener("pageshow", () => setTimeout(filter));
}

for (const listing of all("#rule-table")) {
  makeSortable(listing.querySelector("table"));
  makeFilterable(listing);
}
fitAll();

addEventListener("beforeprint", () => all("details").forEach((each) => (each.open = true)));

// The inbox's buttons that download the table.

import { call } from "./api.js";
import { byId, html } from "./dom.js";
import { tableTitle } from "./wording.js";

let running = 0;

// The buttons are left in place while the tables stay the same, so that the focus survives a refresh.
export function showDownloads(tables) {
  const place = byId("downloads");
  if (place.dataset.tables === JSON.stringify(tables)) return;
  place.dataset.tables = JSON.stringify(tables);
  place.replaceChildren(
    button("Excel", { format: "xlsx" }, "values.xlsx"),
    button("CSV", { format: "csv" }, "values.csv"),
    ...tables.map((table) => button(`${tableTitle(table)} CSV`, { format: "csv", table }, `${table}.csv`)),
  );
}

function button(title, query, name) {
  return html("button", { click: ({ currentTarget }) => currentTarget.ariaBusy || download(currentTarget, query, name) }, title);
}

async function download(pressed, query, name) {
  pressed.ariaBusy = "true";
  running += 1;
  byId("preparing").hidden = false;
  try {
    const { response } = await call("GET", `documents/export?${new URLSearchParams(query)}`);
    const link = html("a", { href: URL.createObjectURL(response), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } finally {
    pressed.ariaBusy = null;
    running -= 1;
    byId("preparing").hidden = !running;
  }
}

// The inbox's buttons that download the table.

import { call } from "./api.js";
import { byId, html } from "./dom.js";
import { tableTitle, titled } from "./wording.js";

let running = 0;

// The buttons are left in place while the tables stay the same, so that the focus survives a refresh.
export function showDownloads(models) {
  const hasTypes = models.some((model) => model.type);
  const files = hasTypes ? typedFiles(models) : plainFiles(models);
  const place = byId("downloads");
  if (place.dataset.files === JSON.stringify(files)) return;
  place.dataset.files = JSON.stringify(files);
  const excel = button("Excel", { format: "xlsx" }, hasTypes ? "documents.xlsx" : "values.xlsx");
  place.replaceChildren(excel, ...(hasTypes ? chooser(files) : files.map((file) => button(...file))));
}

const tablesOf = (models) => [...new Set(models.flatMap((model) => model.tables.map((table) => table.name)))];

// Each file has its title, its query and its name.
function plainFiles(models) {
  return [["CSV", { format: "csv" }, "values.csv"], ...tablesOf(models).map((table) => [`${tableTitle(table)} CSV`, { format: "csv", table }, `${table}.csv`])];
}

function typedFiles(models) {
  const typeOf = (model) => model.type ?? "values"; // It is that of a model that was once served alone.
  const ofType = (type) => [
    [titled(type), { type }, `${type}.csv`],
    ...tablesOf(models.filter((model) => typeOf(model) === type)).map((table) => [`${titled(type)}: ${tableTitle(table)}`, { type, table }, `${type}-${table}.csv`]),
  ];
  return [["All documents", {}, "documents.csv"], ...[...new Set(models.map(typeOf))].flatMap(ofType)];
}

// A button for each would not fit.
function chooser(files) {
  const select = html("select", { "aria-label": "The CSV file to download" }, files.map(([title]) => html("option", {}, title)));
  const click = ({ currentTarget }) => currentTarget.ariaBusy || download(currentTarget, ...files[select.selectedIndex].slice(1));
  return [select, html("button", { click }, "CSV")];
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

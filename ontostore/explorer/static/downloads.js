// The menu of exports. A file is fetched before it is saved, so that the secret is sent, and waiting
// and failing can be shown.
import { byId, element, fill } from "./elements.js";
import { ontologyPath, request, withQuery } from "./server.js";
import { announce, progress, report } from "./status.js";

const EXPORTS = [
  ["skos.ttl", "SKOS", "Turtle"],
  ["skos.jsonld", "SKOS", "JSON-LD"],
  ["owl.ttl", "OWL", "Turtle"],
  ["owl.owl", "OWL", "RDF/XML"],
  ["csv.csv", "Spreadsheet", "CSV"],
];

async function save(address, name) {
  const stop = new AbortController();
  report();
  announce(progress("Preparing the download", () => stop.abort()).view);
  try {
    const response = await request(address, { signal: stop.signal });
    name ??= decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    announce(`Downloaded ${name}.`);
  } catch (error) {
    announce();
    if (!stop.signal.aborted) report(`The download failed. ${error.message}`);
  }
}

export function downloadLink(href, name, text) {
  function click(event) {
    event.preventDefault();
    save(href, name);
  }
  return element("a", { href, click }, text);
}

function link(href, what, syntax, options = () => ({})) {
  function click(event) {
    event.preventDefault();
    byId("download").open = false;
    save(withQuery(href, options()));
  }
  return element("li", {}, element("a", { href, click }, what, element("span", { class: "size" }, syntax)));
}

export function offerDownloads({ name, reference, form, scheme }, diagram) {
  const options = () =>
    Object.fromEntries(
      [...byId("publishing").querySelectorAll("input")].map(({ name, type, value, checked }) => [
        name,
        (type === "checkbox" ? checked : value.trim()) || null,
      ]),
    );
  const [publishing, choice] = [byId("publishing"), byId("with-text")];
  for (const input of publishing.querySelectorAll("input:not([type])")) {
    input.dataset.example ??= input.placeholder;
    input.placeholder = scheme[input.name] ?? input.dataset.example;
    // What was typed for one ontology must not describe another.
    if (publishing.dataset.of !== name) input.value = "";
  }
  publishing.dataset.of = name;
  choice.hidden = !form.fields.some(({ kind }) => kind === "text");
  // The choice to publish one version's text must not pass to another.
  if (choice.dataset.of !== reference) choice.querySelector("input").checked = false;
  choice.dataset.of = reference;
  fill(
    byId("downloads"),
    EXPORTS.map(([file, ...words]) => link(`${ontologyPath(reference)}/exports/${file}`, ...words, options)),
    link(diagram, "This diagram", "SVG"),
  );
}

document.addEventListener("click", ({ target }) => target.closest("#download") || (byId("download").open = false));
document.addEventListener("keydown", ({ key }) => key === "Escape" && (byId("download").open = false));

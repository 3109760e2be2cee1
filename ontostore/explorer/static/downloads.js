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

const closeMenu = () => byId("download").removeAttribute("open");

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

export const siteLink = (reference, text) => downloadLink(`${ontologyPath(reference)}/exports/site.zip`, null, text);

function link(href, what, syntax, options = () => ({})) {
  function click(event) {
    event.preventDefault();
    closeMenu();
    save(withQuery(href, options()));
  }
  return element("li", {}, element("a", { href, click }, what, element("span", { class: "size" }, syntax)));
}

function siteLinks({ reference, version, tag, releases }, options) {
  const site = `${ontologyPath(reference)}/exports/site.zip`;
  const [, released] = Object.entries(releases).findLast(([number]) => number <= version) ?? [];
  return [
    released && link(site, `Site of release ${released}`, "ZIP", options),
    !tag && link(withQuery(site, { draft: true }), "Site, as a draft", "ZIP", options),
  ];
}

const matchLinks = ({ name, reference }, ontologies) =>
  ontologies
    .filter((other) => other.name !== name)
    .map((other) => link(withQuery(`${ontologyPath(reference)}/matches.tsv`, { to: other.name }), other.name, "SSSOM"));

export function offerDownloads({ overview, ontologies, diagramFile }) {
  const { name, reference, form, scheme } = overview;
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
    siteLinks(overview, options),
    link(diagramFile, "This diagram", "SVG"),
  );
  fill(byId("matches"), matchLinks(overview, ontologies)).parentElement.hidden = ontologies.length < 2;
}

document.addEventListener("click", ({ target }) => target.closest("#download") || closeMenu());
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu());

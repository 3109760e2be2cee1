// The explorer. The address says which ontology, concept and comparison are shown; `render` makes the page match it.
import { classifyPanel, possibleOnly } from "./classify.js";
import { comparePanel } from "./compare.js";
import { conceptPanel } from "./concept.js";
import { Diagram } from "./diagram.js";
import { byId, element, fill, quiet } from "./elements.js";
import { setUpSearch } from "./search.js";
import { ask, conceptPath, ontologyPath, turns, withQuery } from "./server.js";
import { setUpTabs } from "./tabs.js";

const MOST_MARKS = 100;
const EXPORTS = [
  ["owl.ttl", "OWL", "Turtle"],
  ["owl.owl", "OWL", "RDF/XML"],
  ["skos.ttl", "SKOS", "Turtle"],
  ["skos.jsonld", "SKOS", "JSON-LD"],
  ["csv.csv", "Spreadsheet", "CSV"],
];

let overview = null;
let answer = null; // the classification that is lit
let comparedWith;
let drawn = { address: null, picture: null };

const takeTurn = turns();
const selectTab = setUpTabs();
const diagram = new Diagram((id, removed) => open(id, removed ? `${overview.name}@${place().since}` : undefined));

function place() {
  const [, , reference, , id] = location.pathname.split("/");
  return { reference: reference && decodeURIComponent(reference), id, since: new URLSearchParams(location.search).get("since") };
}

function go(address) {
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  return render();
}

function open(id, reference = overview.reference) {
  selectTab("concept");
  return go(withQuery(conceptPath(reference, id), { since: reference === overview.reference ? place().since : null }));
}

/** Leave the chosen concept, so that the diagram can show what is marked. */
const survey = (since) => go(withQuery(ontologyPath(overview.reference), { since }));

function light(classification) {
  answer = classification;
  return answer ? survey(null) : render();
}

function report(error) {
  fill(byId("problem"), error?.message).hidden = !error;
}

function enter(ontologies, entered) {
  [overview, answer, comparedWith] = [entered, null, undefined];
  const option = (value, text, current) => element("option", { value, selected: value === current }, text);
  fill(byId("ontology"), ontologies.map(({ name }) => option(name, name, overview.name)));
  fill(byId("version"), overview.versions.toReversed().map((version) => option(version, `version ${version}`, overview.version)));
  fill(byId("title"), overview.name);
  fill(byId("classify"), classifyPanel(overview, light));
  byId("search").value = "";
}

function pictureAddress({ id, since }) {
  const ids = (concepts) => concepts.slice(0, MOST_MARKS).map((concept) => concept.id);
  const nearby = byId("nearby").ariaPressed === "true";
  const isMarked = answer || since;
  const isPart = nearby ? id || !isMarked : !overview.drawn_whole && id && id !== overview.top;
  return withQuery(`${ontologyPath(overview.reference)}/diagram`, {
    around: isPart ? (id ?? overview.top) : null,
    since,
    ...(answer && { lands: ids(answer.concepts), possible: ids(possibleOnly(answer)), newcomer: answer.object }),
  });
}

function offerDownloads(picture) {
  const link = (href, what, syntax) =>
    element("li", {}, element("a", { href, download: true }, what, element("span", { class: "size" }, syntax)));
  fill(
    byId("downloads"),
    EXPORTS.map(([file, ...words]) => link(`${ontologyPath(overview.reference)}/exports/${file}`, ...words)),
    link(picture.replace(/\/diagram(?=\?|$)/, "/diagram.svg"), "This diagram", "SVG"),
  );
}

async function show(isLatest) {
  const here = place();
  if (!overview || here.reference !== overview.reference) {
    const ontologies = await ask("/ontologies");
    if (ontologies.length === 0) {
      fill(byId("title"), "This store is empty");
      return fill(byId("caption"), "Make an ontology with “ontostore build FILE”, then reload this page.");
    }
    const entered = await ask(ontologyPath(here.reference ?? ontologies[0].name));
    if (!isLatest()) return;
    enter(ontologies, entered);
    const exact = here.id ? conceptPath(overview.reference, here.id) : ontologyPath(overview.reference);
    history.replaceState(null, "", exact + location.search);
    if (here.since && !here.id) selectTab("compare");
  }
  if (here.since !== comparedWith) {
    comparedWith = here.since;
    if (here.since && answer) byId("classify").querySelector("form").reset();
    const refocus = byId("compare").contains(document.activeElement);
    fill(byId("compare"), comparePanel(overview, here.since, survey));
    if (refocus) byId("since").focus();
  }

  const path = conceptPath(overview.reference, here.id ?? overview.top);
  const address = pictureAddress(here);
  const [page, members, picture] = await Promise.all([
    ask(path),
    ask(`${path}/members`),
    address === drawn.address ? drawn.picture : ask(address),
  ]);
  if (!isLatest()) return;
  drawn = { address, picture };
  document.title = `${page.concept.label} · ${overview.reference} · ontostore`;
  fill(byId("caption"), picture.caption.join(" "));
  byId("nearby").hidden = !overview.drawn_whole;
  diagram.show(picture, here.id);
  offerDownloads(address);
  // The link that was followed is gone, and a keyboard needs somewhere to go on from.
  const lostFocus = byId("concept").contains(document.activeElement) || document.activeElement.closest("[hidden]");
  fill(byId("concept"), conceptPanel(overview, page, members)).scrollTop = 0;
  if (lostFocus || (here.id && document.activeElement === document.body)) byId("concept").focus({ preventScroll: true });
}

async function render() {
  const isLatest = takeTurn();
  document.body.ariaBusy = "true";
  const error = await show(isLatest).then(() => null, (failure) => failure);
  if (!isLatest()) return;
  report(error);
  if (error && !drawn.picture) fill(byId("concept"), quiet(element("a", { href: "/" }, "Go to the first ontology of this store")));
  document.body.ariaBusy = "false";
}

setUpSearch(() => overview?.reference, open);
byId("ontology").addEventListener("change", ({ target }) => go(ontologyPath(target.value)));
byId("version").addEventListener("change", ({ target }) => go(ontologyPath(`${overview.name}@${target.value}`)));
byId("nearby").addEventListener("click", ({ target }) => {
  target.ariaPressed = String(target.ariaPressed !== "true");
  render();
});
document.addEventListener("click", (event) => {
  if (!event.target.closest("#download summary")) byId("download").open = false;
  const link = event.target.closest("a[data-concept]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(link.dataset.concept, link.dataset.reference);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && (byId("download").open = false));
addEventListener("popstate", render);
addEventListener("unhandledrejection", ({ reason }) => report(reason));
render();

// The explorer. The address says what is shown, and `render` makes the page match it.
import { showAuthor } from "./author.js";
import { ClassifyPanel } from "./classify.js";
import { comparePanel } from "./compare.js";
import { conceptPanel } from "./concept.js";
import { curatingTools } from "./curate.js";
import { Diagram } from "./diagram.js";
import { offerDownloads } from "./downloads.js";
import { button, byId, counted, element, fill, notes, option } from "./elements.js";
import { load } from "./loading.js";
import { addressOf, place } from "./place.js";
import { agreed } from "./questions.js";
import { setUpSearch } from "./search.js";
import { ask, at, ontologyPath, turns, withQuery } from "./server.js";
import { announce, report } from "./status.js";
import { setUpTabs } from "./tabs.js";
import { Tree } from "./tree.js";
import { setUpUploads } from "./uploads.js";
import { write } from "./writing.js";

const LOOK_EVERY = 4000; // milliseconds, for what others have stored
const KINDS = { taxonomy: "A taxonomy", lattice: "A lattice", approximate: "An approximate ontology" };

let shown = {};
let isLockedOut = false; // The user would not give the secret, and is not to be asked every few seconds.

const takeTurn = turns();
const selectTab = setUpTabs((tab) => go({ tab }, "replaceState"));
const tree = new Tree((id) => open(id).then(showPanelTop));
const diagram = new Diagram((id, removed) => open(id, removed ? `${shown.overview.name}@${place().since}` : undefined));
const classifyPanel = new ClassifyPanel((classify) =>
  go({ classify, id: classify ? null : place().id, tab: "classify" }),
);

/** Go to the address that differs from this one by `changes`. */
function go(changes, how = "pushState") {
  const address = addressOf({ ...place(), ...changes });
  history[address === location.pathname + location.search ? "replaceState" : how](null, "", address);
  return render();
}

const enter = (reference, rest) =>
  go({ reference, id: null, since: null, classify: null, nearby: null, view: null, tab: null, ...rest });
const chooseVersion = (version) => go({ reference: `${shown.overview.name}@${version}` });
const open = (id, reference = place().reference) => go({ reference, id, tab: null });

/** On a phone the panels lie below the tree, and the page scrolls as one. */
const showPanelTop = () => document.querySelector("aside").scrollIntoView({ block: "start" });

/** Show the version that a change has made, and say what was done. */
async function saved(answer, done, rest) {
  const isSameName = answer.reference === `${shown.overview?.name}@${answer.version}`;
  await (isSameName ? go({ reference: answer.reference, since: null, tab: null, ...rest }) : enter(answer.reference));
  announce(done, notes(answer.notes));
}

async function revert({ reference, version }) {
  const path = `${ontologyPath(reference)}/revert`;
  const { notes: losses } = await write("POST", withQuery(path, { dry_run: true }));
  if (losses.length > 0 && !(await agreed(`Go back to version ${version}?`, "Go back", notes(losses)))) return;
  const answer = await write("POST", withQuery(path, { message: `Went back to version ${version}` }));
  await saved(answer, `Version ${answer.version} is the same as version ${version}. The ones between are kept.`);
}

const isEditable = ({ about, overview }) =>
  Boolean(overview) && about.edit && overview.version === overview.versions.at(-1);

function showPickers({ ontologies = [], overview }) {
  fill(
    byId("ontology"),
    ontologies.map(({ name }) => option(name, name, overview.name)),
  );
  fill(
    byId("version"),
    overview?.versions.toReversed().map((version) => option(version, `version ${version}`, overview.version)),
  );
}

function showHeading(next) {
  const { about, overview, view } = next;
  const latest = overview.versions.at(-1);
  fill(byId("title"), overview.scheme.title ?? overview.name, overview.tag && element("span", { class: "count" }, `release ${overview.tag}`));
  const size = `${KINDS[overview.kind]} of ${counted(overview.counts.objects, "object")}. It has ${counted(overview.counts.concepts, "concept")}.`;
  fill(byId("caption"), next.picture ? next.picture.caption.join(" ") : size);
  for (const each of ["tree", "diagram"]) byId(`view-${each}`).ariaPressed = String(view === each);
  byId("nearby").hidden = !overview.drawn_whole;
  byId("nearby").disabled = !next.place.id && next.marks.size > 0; // All marks are drawn, until a concept is chosen.
  byId("nearby").ariaPressed = String(Boolean(next.place.nearby));
  byId("stable").hidden = overview.kind !== "lattice" || next.marks.size > 0;
  byId("stable").ariaPressed = String(Boolean(next.place.stable));
  byId("update").hidden = !isEditable(next);
  fill(
    byId("older"),
    element("span", {}, `This is version ${overview.version}. The latest is version ${latest}.`),
    button("Show the latest", () => chooseVersion(latest)),
    about.edit && button("Go back to this version", () => revert(overview)),
  ).hidden = overview.version === latest;
}

function showEmpty({ edit, store }) {
  document.title = "ontostore";
  byId("drop-here").hidden = !edit;
  const command = element("code", {}, `ontostore taxonomy FILE --store ${store}`);
  fill(
    byId("how"),
    edit ? "On the command line, this does the same: " : "Make an ontology with this command, and it appears here: ",
    command,
  );
}

function showConcept(next) {
  const panel = byId("concept");
  // The link that was followed is gone, and a keyboard needs somewhere to go on from.
  const lostFocus = panel.contains(document.activeElement) || document.activeElement.closest("[hidden]");
  const tools =
    isEditable(next) && curatingTools(next, { labels: () => tree.labels, saved, close: () => showConcept(shown) });
  fill(panel, conceptPanel(next.overview, next.page, next.members, tools)).scrollTop = 0;
  if (lostFocus || (next.place.id && document.activeElement === document.body)) panel.focus({ preventScroll: true });
}

function show(next) {
  const { overview, page, place: here } = next;
  document.body.dataset.view = overview ? next.view : "empty";
  byId("new").hidden = !next.about.edit;
  showAuthor(next.about.edit);
  if (!overview) return showEmpty(next.about);
  document.body.dataset.kind = overview.kind;
  document.title = `${page.concept.label} · ${overview.reference} · ontostore`;
  if (shown.overview && overview.name !== shown.overview.name) byId("search").value = "";
  showHeading(next);
  selectTab(here.tab);
  tree.show(overview, next.twigs, page.concept.id, next.marks);
  if (next.picture) diagram.show(next.picture, here.id);
  offerDownloads(overview, next.diagramFile);
  classifyPanel.show(overview, here.classify, next.outcome);
  // What another curator stores must not take away a form that is being filled in.
  const isEditing =
    document.querySelector(".editor") &&
    here.reference === shown.place.reference &&
    page.concept.id === shown.page.concept.id;
  if (!isEditing && (page !== shown.page || isEditable(next) !== isEditable(shown))) showConcept(next);
  if (next.versions && (next.versions !== shown.versions || next.changes !== shown.changes)) {
    const hadFocus = document.activeElement === byId("since");
    fill(
      byId("compare"),
      comparePanel(next, (since) => go({ since, tab: "compare" })),
    );
    if (hadFocus) byId("since").focus();
  }
}

function showFailure({ message, status }) {
  report(message);
  isLockedOut = status === 401;
  if (isLockedOut) byId("problem").append(button("Enter the secret", render));
}

async function render() {
  const isLatest = takeTurn();
  document.body.ariaBusy = "true";
  const next = await load(place()).catch((error) => error);
  if (!isLatest()) return;
  document.body.ariaBusy = "false";
  if (next instanceof Error) {
    showFailure(next);
  } else {
    isLockedOut = false;
    report(...next.notices);
    if (addressOf(next.place) !== addressOf(shown.place ?? {})) announce();
    show(next);
    shown = next;
  }
  if (shown.place) history.replaceState(null, "", addressOf(shown.place));
  showPickers(shown);
}

async function lookForNews() {
  if (isLockedOut || document.hidden || document.body.ariaBusy === "true") return;
  const asked = [
    ask(at("ontologies")),
    shown.overview && ask(ontologyPath(shown.overview.reference)).catch(() => null),
  ];
  const [ontologies, overview] = await Promise.all(asked).catch((error) => {
    if (error.status === 401) showFailure(error);
    return [];
  });
  const isNew = JSON.stringify([ontologies, overview]) !== JSON.stringify([shown.ontologies, shown.overview]);
  if (ontologies && isNew && document.body.ariaBusy !== "true") await render();
}

// These are relative to the address that the page was opened at, which will change.
for (const link of document.querySelectorAll("a[href], link[rel=icon]")) link.setAttribute("href", link.href);
setUpSearch(
  () => shown.overview?.reference ?? place().reference,
  (id) => open(id).then(() => shown.view === "tree" && showPanelTop()),
);
setUpUploads(() => ({ ...shown, canUpdate: isEditable(shown) }), saved);
byId("ontology").addEventListener("change", ({ target }) => {
  const { name, versions } = shown.ontologies.find((each) => each.name === target.value);
  enter(`${name}@${versions.at(-1)}`);
});
byId("version").addEventListener("change", ({ target }) => chooseVersion(target.value));
byId("nearby").addEventListener("click", () => go({ nearby: place().nearby ? null : "yes", stable: null }));
byId("stable").addEventListener("click", () => go({ stable: place().stable ? null : "yes", nearby: null }));
for (const view of ["tree", "diagram"]) byId(`view-${view}`).addEventListener("click", () => go({ view }));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-concept], a[data-version]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { concept, reference, version } = link.dataset;
  (concept ? open(concept, reference) : chooseVersion(version)).then(showPanelTop);
});
addEventListener("popstate", render);
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError" || event.reason.status) event.preventDefault();
  if (event.reason.name !== "AbortError") report(event.reason.message);
});
setInterval(lookForNews, LOOK_EVERY);
render();

// The explorer. The address says what is shown, and `render` makes the page match it.
import { ClassifyPanel } from "./classify.js";
import { comparePanel } from "./compare.js";
import { conceptPanel } from "./concept.js";
import { Diagram } from "./diagram.js";
import { offerDownloads } from "./downloads.js";
import { showAuthor } from "./edit/author.js";
import { bringBack, curatingTools, move } from "./edit/curate.js";
import { showDrafts } from "./edit/drafts.js";
import { openForm } from "./edit/editor.js";
import { button, byId, fill, notes } from "./elements.js";
import { setUpFiles } from "./files/dialog.js";
import { setUpHeading, showEmpty, showHeading, showPickers } from "./heading.js";
import { load } from "./loading.js";
import { conceptHistory, logList } from "./log.js";
import { havingPanel } from "./members.js";
import { addressOf, place } from "./place.js";
import { ReviewPanel } from "./review.js";
import { setUpSearch } from "./search.js";
import { ask, at, NO_ANSWER, ontologyPath, turns } from "./server.js";
import { announce, report } from "./status.js";
import { setUpTabs } from "./tabs.js";
import { Tree } from "./tree.js";

const LOOK_EVERY = 4000; // milliseconds, for what others have stored

/** What the panels and the forms may use. `shown` is what `load` last gave. */
const explorer = { shown: {}, go, visit, chooseVersion, saved, showConcept, showPanelTop };
let isLockedOut = false; // The user would not give the secret, and is not to be asked every few seconds.

const takeTurn = turns();
const selectTab = setUpTabs((tab) => go({ tab }, "replaceState").then(showPanelTop));
const tree = new Tree(
  (id) => open(id).then(showPanelTop),
  (id, way) => open(id).then(() => move(explorer, way)),
);
const diagram = new Diagram((id, removed) =>
  open(id, removed ? `${explorer.shown.overview.name}@${place().since}` : undefined),
);
const classifyPanel = new ClassifyPanel(explorer);
const reviewPanel = new ReviewPanel(explorer);

/** Go to the address that differs from this one by `changes`. */
function go(changes, how = "pushState") {
  const address = addressOf({ ...place(), ...changes });
  history[address === location.pathname + location.search ? "replaceState" : how](null, "", address);
  return render();
}

/** Go to the latest version of an ontology. The view stays if it is the one that is shown. */
function visit(name, rest) {
  const kept = name === explorer.shown.overview?.name ? {} : { id: null, classify: null, nearby: null, view: null };
  return go({ reference: name, since: null, having: null, tab: null, ...kept, ...rest });
}

function chooseVersion(version) {
  const { name } = explorer.shown.overview;
  return go({ reference: `${name}@${version}`, since: Number(place().since) < version ? place().since : null });
}

function open(id, reference = place().reference) {
  const since = reference === place().reference ? place().since : null;
  return go({ reference, id, since, having: null, tab: null });
}

/** On a phone the panels lie below the tree, and the page scrolls as one. The focus must not stay behind. */
function showPanelTop() {
  document.querySelector("aside").scrollIntoView({ block: "start" });
  const { top, bottom } = document.activeElement.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight || document.activeElement === document.body)
    document.querySelector('[role="tabpanel"]:not([hidden])').focus({ preventScroll: true });
}

/** Show what a change has made, and say what was done. */
async function saved(answer, done, rest) {
  await visit(answer.reference.replace(/@\d+$/, ""), rest);
  announce(done, notes(answer.notes));
  if (rest?.tab) showPanelTop();
}

function drawConcept() {
  const { overview, page, members, having, isEditable, place: here } = explorer.shown;
  const panel = byId("concept");
  const form = isEditable && !having && openForm(explorer.shown);
  if (form?.isConnected) return;
  // The link that was followed is gone, and a keyboard needs somewhere to go on from.
  const lostFocus = panel.contains(document.activeElement) || document.activeElement.closest("[hidden]");
  const conceptPage = () =>
    conceptPanel(overview, page, members, isEditable && curatingTools(explorer), conceptHistory(explorer));
  fill(panel, form || (having ? havingPanel(overview, having) : conceptPage())).scrollTop = 0;
  if (lostFocus || (here.id && document.activeElement === document.body)) panel.focus({ preventScroll: true });
}

/** After a form has been opened or closed. */
function showConcept() {
  drawConcept();
  showDrafts();
  if (!byId("concept").hidden) showPanelTop();
}

function show(before) {
  const next = explorer.shown;
  const { overview, page, place: here } = next;
  const differs = (...keys) => keys.some((key) => next[key] !== before[key]);
  document.body.dataset.view = overview ? next.view : "empty";
  byId("new").hidden = !next.about.edit;
  showAuthor(next.about.edit);
  if (!overview) return showEmpty(next.about);
  document.body.dataset.kind = overview.kind;
  document.body.classList.toggle("no-objects", overview.counts.objects === 0);
  document.title = `${next.having?.name ?? page.concept.label} · ${overview.reference} · ontostore`;
  if (before.overview && overview.name !== before.overview.name) byId("search").value = "";
  showHeading(explorer);
  byId("review-tab").hidden = !overview.has_rules;
  selectTab(here.tab);
  tree.show(next);
  if (next.picture) diagram.show(next.picture, here.id);
  offerDownloads(next);
  classifyPanel.show();
  if (differs("page", "having", "isEditable")) drawConcept();
  if (here.tab === "review") reviewPanel.show();
  if (next.log && differs("log", "isEditable")) fill(byId("history"), logList(explorer, next.log));
  if (next.versions && differs("versions", "changes")) {
    const hadFocus = document.activeElement === byId("since");
    fill(byId("compare"), comparePanel(explorer));
    if (hadFocus) byId("since").focus();
  }
  showDrafts();
}

function showFailure({ message, status }) {
  report(message);
  isLockedOut = status === 401;
  if (isLockedOut) byId("problem").append(button("Enter the secret", render));
}

async function render() {
  const [isLatest, before] = [takeTurn(), explorer.shown];
  document.body.ariaBusy = "true";
  const next = await load(place(), before, tree.unfolded).catch((error) => error);
  if (!isLatest()) return;
  document.body.ariaBusy = "false";
  if (next instanceof Error) {
    showFailure(next);
  } else {
    isLockedOut = false;
    report(...next.notices);
    if (next.retired && next.isEditable)
      byId("problem").append(button("Bring it back", () => bringBack(explorer, next.retired)));
    if (addressOf(next.place) !== addressOf(before.place ?? {})) announce();
    explorer.shown = next;
    show(before);
  }
  if (explorer.shown.place) history.replaceState(null, "", addressOf(explorer.shown.place));
  showPickers(explorer.shown);
}

async function lookForNews() {
  if (isLockedOut || document.hidden || document.body.ariaBusy === "true") return;
  const { ontologies, overview } = explorer.shown;
  const asked = [ask(at("ontologies")), overview && ask(ontologyPath(overview.reference)).catch(() => null)];
  const now = await Promise.all(asked).catch((error) => error.status === 401 && showFailure(error));
  const isStale =
    JSON.stringify(now) !== JSON.stringify([ontologies, overview]) || byId("problem").textContent.includes(NO_ANSWER);
  if (now && isStale && document.body.ariaBusy !== "true") await render();
}

// These are relative to the address that the page was opened at, which will change.
for (const link of document.querySelectorAll("a[href], link[rel=icon]")) link.setAttribute("href", link.href);
setUpHeading(explorer);
setUpFiles(explorer);
setUpSearch(
  () => explorer.shown.overview?.reference ?? place().reference,
  async ({ name, concept }) => {
    await (concept ? open(concept.id) : go({ id: null, having: name, tab: null }));
    if (!concept || explorer.shown.view === "tree") showPanelTop();
  },
);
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

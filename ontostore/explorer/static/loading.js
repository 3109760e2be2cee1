// Everything that an address shows, fetched. What the address names and the store lacks gives way to the nearest thing.
import { possibleOnly } from "./classify.js";
import { differences, versionsOf } from "./compare.js";
import { changesOf } from "./log.js";
import { objectsHaving } from "./members.js";
import { ask, at, conceptPath, ontologyPath, withQuery } from "./server.js";
import { twigsOf } from "./tree.js";

const MOST_MARKS = 100;
const kept = new Map();

/** The same answer as last time, so that its part of the page stays as it is, unless the key has changed. */
async function remembered(slot, key, fetch) {
  const text = JSON.stringify(key);
  if (kept.get(slot)?.text === text) return kept.get(slot).answer;
  const answer = await fetch();
  kept.set(slot, { text, answer });
  return answer;
}

const ifRefused = (instead) => (error) =>
  error.status < 500 && error.status !== 401 ? instead(error) : Promise.reject(error);

/** A curator who is at the latest version stays at the latest, whatever others store. */
function existing(ontologies, reference, before, notices) {
  const [, name, version] = reference?.match(/^(.*?)(?:@(\d+))?$/s) ?? [];
  const listing = ontologies.find((each) => each.name === name) ?? ontologies[0];
  const latest = `${listing.name}@${listing.versions.at(-1)}`;
  if (listing.name === name && listing.versions.includes(Number(version)))
    return before.isEditable && before.overview.reference === reference ? latest : reference;
  if (reference && (listing.name !== name || version))
    notices.push(`${reference} is not in the store, so this is ${latest}.`);
  return latest;
}

function pictureQuery(overview, { id, since, nearby, stable, tab }, answer) {
  if (stable && overview.kind === "lattice" && !answer && !since) return { stable: true };
  const ids = (concepts) => concepts.slice(0, MOST_MARKS).map((concept) => concept.id);
  const isPart = nearby ? id || !(answer || since) : !overview.drawn_whole && id && id !== overview.top;
  const around = isPart ? (id ?? overview.top) : null;
  // A diagram marks one thing.
  if (!answer || (since && tab === "compare")) return { around, since };
  return { around, lands: ids(answer.concepts), possible: ids(possibleOnly(answer)), newcomer: answer.object };
}

const landingOf = ({ lands = [], possible = [] }) =>
  new Map(Object.entries({ possible, lands }).flatMap(([mark, ids]) => ids.map((id) => [id, mark])));

/** What the address asks about, each of which the store may refuse. It corrects `place`, and adds to `notices`. */
async function subjects(overview, state, place, notices) {
  const { reference, versions } = overview;
  const without = (key, notice = ({ message }) => message) =>
    ifRefused((error) => {
      place[key] = null;
      notices.push(notice(error));
    });
  const pageOf = (id) => remembered("page", [state, id], () => ask(conceptPath(reference, id)));
  const gone = ({ status, message }) => (status === 404 ? `That concept is not in ${reference}.` : message);
  if (place.since === String(overview.version)) place.since = null;
  const [chosen, outcome, changes, having] = await Promise.all([
    place.id && pageOf(place.id).catch(without("id", gone)),
    place.classify &&
      remembered("answer", [state, place.classify], () =>
        ask(`${ontologyPath(reference)}/classify`, place.classify).catch(ifRefused((error) => error)),
      ),
    place.since &&
      remembered("changes", [state, place.since, versions], () => differences(reference, place.since)).catch(
        without("since"),
      ),
    place.having &&
      remembered("having", [state, place.having], () => objectsHaving(reference, place.having)).catch(
        without("having"),
      ),
  ]);
  const retired = chosen?.deprecated && chosen;
  if (retired) {
    notices.push(
      `“${retired.label}” is retired in ${reference}.${retired.replaced_by ? " This concept replaces it." : ""}`,
    );
    place.id = retired.replaced_by?.id ?? null;
  }
  const page = chosen?.concept ? chosen : await pageOf(place.id ?? overview.top);
  place.id &&= page.concept.id;
  return { page, retired, outcome, changes, having };
}

function tabFor({ tab, id, having, since, classify }, overview) {
  if (tab && (tab !== "review" || overview.has_rules)) return tab;
  return id || having ? null : since ? "compare" : classify ? "classify" : null;
}

/** `before` is what is shown so far, and `unfolded` are the ids of the concepts that are open in its tree. */
export async function load(wanted, before, unfolded) {
  const [about, ontologies] = await Promise.all([ask(at("about")), ask(at("ontologies"))]);
  if (ontologies.length === 0) return { about, ontologies, place: {}, notices: [] };
  const notices = [];
  const reference = existing(ontologies, wanted.reference, before, notices);
  const [place, path] = [{ ...wanted, reference }, ontologyPath(reference)];
  const overview = await ask(path);
  const state = [reference, overview.created, overview.revision, overview.last_change];
  const asked = await subjects(overview, state, place, notices);
  const { id } = asked.page.concept;
  place.tab = tabFor(place, overview);

  const query = pictureQuery(overview, place, asked.outcome?.concepts && asked.outcome);
  const usualView = overview.kind === "lattice" ? "diagram" : "tree";
  const view = ["tree", "diagram"].includes(place.view) ? place.view : usualView;
  const branches = { to: id, since: query.since, unfolded: overview.whole_tree ? null : unfolded };
  const [members, twigs, picture, versions, log] = await Promise.all([
    remembered("members", [state, id], () => ask(`${conceptPath(reference, id)}/members`)),
    remembered("tree", [state, overview.whole_tree || id, query.since], () => twigsOf(reference, branches)),
    view === "diagram" && remembered("picture", [state, query], () => ask(withQuery(`${path}/diagram`, query))),
    place.tab === "compare" && remembered("versions", overview, () => versionsOf(reference)),
    place.tab === "history" && remembered("log", overview, () => changesOf(reference)),
  ]);
  const landing = landingOf(query);
  return {
    ...asked,
    about,
    ontologies,
    place,
    notices,
    overview,
    state,
    isEditable: about.edit && overview.version === overview.versions.at(-1),
    view,
    members,
    versions,
    log,
    twigs,
    landing,
    markedSince: query.since,
    isMarked: landing.size > 0 || Boolean(query.since),
    picture,
    diagramFile: withQuery(`${path}/diagram.svg`, query),
  };
}

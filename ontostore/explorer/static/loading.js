// Everything that an address shows, fetched. What the address names and the store lacks gives way to the nearest thing.
import { possibleOnly } from "./classify.js";
import { differences, history } from "./compare.js";
import { ask, at, conceptPath, ontologyPath, withQuery } from "./server.js";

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

function existing(ontologies, reference, notices) {
  const [, name, version] = reference?.match(/^(.*?)(?:@(\d+))?$/s) ?? [];
  const listing = ontologies.find((each) => each.name === name) ?? ontologies[0];
  const latest = `${listing.name}@${listing.versions.at(-1)}`;
  if (listing.name === name && listing.versions.includes(Number(version))) return reference;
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

function marksOf({ lands = [], possible = [], since }, changes) {
  const marked = since
    ? ["changed", "added"].map((mark) => [mark, changes.page[mark].map(({ id }) => id)])
    : Object.entries({ possible, lands });
  return new Map(marked.flatMap(([mark, ids]) => ids.map((id) => [id, mark])));
}

export async function load(wanted) {
  const [about, ontologies] = await Promise.all([ask(at("about")), ask(at("ontologies"))]);
  if (ontologies.length === 0) return { about, ontologies, place: {}, notices: [] };
  const notices = [];
  const place = { ...wanted, reference: existing(ontologies, wanted.reference, notices) };
  const path = ontologyPath(place.reference);
  const overview = await ask(path);
  const state = [overview.reference, overview.created, overview.revision];
  const without = (key, notice) => ifRefused((error) => void ((place[key] = null), notices.push(notice(error))));

  const pageOf = (id) => remembered("page", [state, id], () => ask(conceptPath(place.reference, id)));
  const gone = ({ status, message }) => (status === 404 ? `That concept is not in ${place.reference}.` : message);
  if (place.since === String(overview.version)) place.since = null;
  const [chosen, outcome, changes] = await Promise.all([
    place.id && pageOf(place.id).catch(without("id", gone)),
    place.classify &&
      remembered("answer", [state, place.classify], () =>
        ask(`${path}/classify`, place.classify).catch(ifRefused((error) => error)),
      ),
    place.since &&
      remembered("changes", [state, place.since], () => differences(place.reference, place.since)).catch(
        without("since", ({ message }) => message),
      ),
  ]);
  if (chosen?.deprecated) {
    const { label, replaced_by: successor } = chosen;
    notices.push(`“${label}” is retired in ${place.reference}.${successor ? " This concept replaces it." : ""}`);
    place.id = successor?.id ?? null;
  }
  const page = chosen?.concept ? chosen : await pageOf(place.id ?? overview.top);
  const { id } = page.concept;
  place.id &&= id;
  place.tab ??= place.id ? null : place.since ? "compare" : place.classify ? "classify" : null;

  const query = pictureQuery(overview, place, outcome?.concepts && outcome);
  const view = ["tree", "diagram"].includes(place.view) ? place.view : overview.kind === "lattice" ? "diagram" : "tree";
  const [members, twigs, picture, versions] = await Promise.all([
    remembered("members", [state, id], () => ask(`${conceptPath(place.reference, id)}/members`)),
    remembered("tree", [state, overview.has_rules || id], () => ask(withQuery(`${path}/tree`, { to: id }))),
    view === "diagram" && remembered("picture", [state, query], () => ask(withQuery(`${path}/diagram`, query))),
    place.tab === "compare" && remembered("versions", [state, overview.versions], () => history(place.reference)),
  ]);
  const diagramFile = withQuery(`${path}/diagram.svg`, query);
  const marks = marksOf(query, changes);
  return {
    about,
    ontologies,
    place,
    notices,
    overview,
    view,
    page,
    members,
    outcome,
    changes,
    versions,
    twigs,
    marks,
    picture,
    diagramFile,
  };
}

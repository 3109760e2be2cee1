// The dialogs that describe the ontology and make a release.
import { siteLink } from "../downloads.js";
import { element, field, notes, quiet } from "../elements.js";
import { ask, ontologyPath } from "../server.js";
import { Cell } from "./cells.js";
import { showDialog } from "./editor.js";
import { write } from "./writing.js";

const SCHEME = {
  title: ["Title"],
  description: ["Description"],
  creator: ["Creator", "a name or a URL"],
  licence: ["Licence", "a name or a URL"],
  base_iri: ["Base IRI", "https://example.org/terms/"],
  lang: ["Language", "of the words that have none, such as en"],
};

export function describe(explorer) {
  const { name, scheme } = explorer.shown.overview;
  const stored = (texts, key) => (texts[key] ? [texts[key]] : []);
  const cells = Object.entries(SCHEME).map(([key, [title, placeholder]]) => {
    const input = element(key === "description" ? "textarea" : "input", { placeholder, autocomplete: "off" });
    return Object.assign(new Cell(input, stored(scheme, key)), { key, title });
  });

  async function showConflicts(error) {
    const latest = error.status === 409 && (await ask(ontologyPath(name)));
    for (const cell of latest ? cells : []) cell.compare(stored(latest.scheme, cell.key));
    throw error;
  }

  showDialog(explorer, {
    title: `Describe ${name}`,
    verb: "Save",
    view: [
      quiet(
        "Exports and sites say this of the ontology as a whole, in the place of what an imported file says. Set the base IRI before the first release: it is the start of each IRI that ontostore makes, and the site’s address.",
      ),
      cells.map(({ title, view }) => field(title, ...view)),
    ],
    first: cells[0].input,
    async save(parameters) {
      const changed = cells.filter((cell) => cell.isChanged);
      if (changed.length === 0) return;
      const texts = (which) => Object.fromEntries(changed.map((cell) => [cell.key, cell[which][0] ?? ""]));
      const body = { ...texts("texts"), replaces: texts("seen") };
      return [await write("PATCH", `${ontologyPath(name)}/scheme`, parameters, body).catch(showConflicts), "Saved."];
    },
  });
}

/** After 1.4 comes 1.5. */
const tagAfter = (tag) => (tag ? tag.replace(/\d+$|^.*\D$/, (end) => (/\D/.test(end) ? "" : Number(end) + 1)) : "1.0");

export function release(explorer) {
  const { reference, version, releases, last_change: after } = explorer.shown.overview;
  const value = tagAfter(Object.values(releases).at(-1));
  const tag = element("input", { value, required: true, maxlength: 60, autocomplete: "off" });
  // It names the version and the last change, since what is frozen must be what the user has seen.
  const send = (parameters, signal) =>
    write("POST", `${ontologyPath(reference)}/release`, { tag: tag.value, after, ...parameters }, null, signal);
  showDialog(explorer, {
    title: `Release version ${version}`,
    verb: "Release",
    reason: "What is new",
    view: [
      quiet("A release never changes, and cannot be undone. Later edits go to the next version."),
      field("Tag", tag),
    ],
    first: tag,
    preview: async (signal) => tag.value.trim() && notes((await send({ dry_run: true }, signal)).notes),
    async save(parameters) {
      const answer = await send(parameters);
      const sentence = [
        `Released version ${version} as “${tag.value.trim()}”. `,
        siteLink(reference, "Download its site"),
      ];
      return [{ ...answer, notes: [] }, sentence];
    },
  });
}

// The dialogs that describe the ontology and make a release.
import { siteLink } from "../downloads.js";
import { element, field, notes, quiet } from "../elements.js";
import { ontologyPath } from "../server.js";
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
  const inputs = Object.entries(SCHEME).map(([key, [title, placeholder]]) => {
    const input = element(key === "description" ? "textarea" : "input", { placeholder, autocomplete: "off" });
    input.value = scheme[key] ?? "";
    return { key, title, input };
  });
  showDialog(explorer, {
    title: `Describe ${name}`,
    verb: "Save",
    view: [
      quiet(
        "Exports and sites say this of the ontology as a whole, in the place of what an imported file says. Set the base IRI before the first release: it is the start of each IRI that ontostore makes, and the site’s address.",
      ),
      inputs.map(({ title, input }) => field(title, input)),
    ],
    first: inputs[0].input,
    async save(parameters) {
      const texts = inputs.map(({ key, input }) => [key, input.value.trim()]);
      const changed = texts.filter(([key, text]) => text !== (scheme[key] ?? ""));
      if (changed.length === 0) return;
      return [await write("PATCH", `${ontologyPath(name)}/scheme`, parameters, Object.fromEntries(changed)), "Saved."];
    },
  });
}

/** After 1.4 comes 1.5. */
const tagAfter = (tag) => (tag ? tag.replace(/\d+$|^.*\D$/, (end) => (/\D/.test(end) ? "" : Number(end) + 1)) : "1.0");

export function release(explorer) {
  const { reference, version, releases } = explorer.shown.overview;
  const value = tagAfter(Object.values(releases).at(-1));
  const tag = element("input", { value, required: true, maxlength: 60, autocomplete: "off" });
  // It names the version, since what is frozen must be what the user has seen.
  const send = (parameters, signal) =>
    write("POST", `${ontologyPath(reference)}/release`, { tag: tag.value, ...parameters }, null, signal);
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

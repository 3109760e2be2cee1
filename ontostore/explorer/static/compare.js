// The panel that lists the versions, and compares the shown one with another.
import { changeLists, isUnchanged } from "./changes.js";
import { counted, element, field, option, paged, quiet, section } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";

const PAGE = 10; // versions

export const differences = (reference, since, offset) =>
  ask(withQuery(`${ontologyPath(reference)}/diff`, { since, offset }));
export const history = (reference, offset) =>
  ask(withQuery(`${ontologyPath(reference)}/versions`, { offset, limit: PAGE }));

function versionList({ name, version: shown }, versions) {
  const item = ({ version, created, command, file, message, counts, tag }) =>
    element(
      "li",
      {},
      element(
        "a",
        {
          href: ontologyPath(`${name}@${version}`),
          "data-version": version,
          "aria-current": version === shown && "true",
        },
        element("span", {}, `version ${version}${tag ? `, release ${tag}` : ""}`),
        element(
          "span",
          { class: "size" },
          new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
        ),
      ),
      quiet(
        `${message ?? (file ? `${command} ${file}` : command)} · ${counted(counts.concepts, "concept")}, ${counted(counts.objects, "object")}`,
      ),
    );
  return element("ul", { class: "links" }, versions.map(item));
}

/** `compare(since)` shows a comparison with that version, or none for null. */
export function comparePanel({ overview, versions, changes, place: { since } }, compare) {
  const { name, reference } = overview;
  const others = overview.versions.filter((version) => version !== overview.version).toReversed();
  const choice = element(
    "select",
    { id: "since", change: ({ target }) => compare(target.value || null) },
    option("", "—"),
    others.map((version) => option(String(version), `version ${version}`, since)),
  );
  const links = {
    earlier: `${name}@${since}`,
    later: reference,
    load: (offset) => differences(reference, since, offset),
  };
  return [
    element(
      "div",
      { id: "differences" },
      others.length
        ? field("Changes since", choice)
        : quiet("This is the only version. Each change of rows or rules makes another to compare."),
      changes &&
        (isUnchanged(changes)
          ? quiet("The two have the same concepts, words and members.")
          : changeLists(changes, links)),
    ),
    section(
      "Versions",
      overview.versions.length,
      paged(
        versions,
        overview.versions.length,
        (offset) => history(reference, offset),
        (some) => versionList(overview, some),
      ),
    ),
  ];
}

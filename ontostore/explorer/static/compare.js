// The panel that lists the versions, and compares the shown one with another.
import { changeLists, deed, isUnchanged } from "./changes.js";
import { counted, element, field, moment, paged, quiet, section, select, versionName } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";

const PAGE = 10; // versions

export const differences = (reference, since, offset) =>
  ask(withQuery(`${ontologyPath(reference)}/diff`, { since, offset }));
export const versionsOf = (reference, offset) =>
  ask(withQuery(`${ontologyPath(reference)}/versions`, { offset, limit: PAGE }));

function versionList(overview, versions) {
  const item = ({ version, created, command, file, message, counts }) =>
    element(
      "li",
      {},
      element(
        "a",
        {
          href: ontologyPath(`${overview.name}@${version}`),
          "data-version": version,
          "aria-current": version === overview.version && "true",
        },
        element("span", {}, versionName(overview, version)),
        element("span", { class: "size" }, moment(created)),
      ),
      quiet(
        `${message ?? deed({ command, file })} · ${counted(counts.concepts, "concept")}, ${counted(counts.objects, "object")}`,
      ),
    );
  return element("ul", { class: "links" }, versions.map(item));
}

export function comparePanel({ shown: { overview, versions, changes, place }, go }) {
  const { name, reference, version } = overview;
  const others = overview.versions.filter((other) => other !== version).toReversed();
  // A comparison always runs forwards, so a later version takes the place of the shown one.
  const change = ({ target: { value } }) =>
    go({
      tab: "compare",
      ...(value > version ? { reference: `${name}@${value}`, since: version } : { since: value || null }),
    });
  const choices = others.map((other) => [String(other), versionName(overview, other)]);
  const links = {
    earlier: `${name}@${place.since}`,
    later: reference,
    load: (offset) => differences(reference, place.since, offset),
  };
  const older = (offset) => versionsOf(reference, offset);
  return [
    element(
      "div",
      { id: "differences" },
      others.length
        ? field("Compare with", select([["", "—"], ...choices], place.since, { id: "since", change }))
        : quiet("This is the only version. Each change of rows or rules makes another to compare."),
      changes && [
        element("h2", {}, `From version ${place.since} to version ${version}`),
        isUnchanged(changes)
          ? quiet("The two have the same concepts, words and members.")
          : changeLists(changes, links),
      ],
    ),
    section(
      "Versions",
      overview.versions.length,
      paged(versions, overview.versions.length, older, (some) => versionList(overview, some)),
    ),
  ];
}

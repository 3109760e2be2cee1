// The panel that describes one concept.
import { chips, conceptLinks, counted, element, number, paged, quiet, section } from "./elements.js";
import { ask, conceptPath, withQuery } from "./server.js";

function labelShares(labels) {
  const rows = Object.entries(labels).sort((one, two) => two[1] - one[1]);
  const total = rows.reduce((sum, [, count]) => sum + count, 0);
  const row = ([label, count]) =>
    element(
      "li",
      {},
      element("span", {}, label),
      element("meter", { value: count, max: total, "aria-label": label }),
      element("span", { class: "size" }, number(count)),
    );
  return element("ul", { class: "shares" }, rows.slice(0, 10).map(row));
}

/** `page` and `members` are the answers of the concept's URL and of its `members`. */
export function conceptPanel(overview, page, members) {
  const { reference } = overview;
  const { concept, parents, children } = page;
  const path = conceptPath(reference, concept.id);
  const rough = concept.possible_size != null;
  const links = (concepts) => conceptLinks(reference, concepts);
  const moreChildren = (offset) => ask(withQuery(`${path}/children`, { offset }));

  function memberList(heading, which, total) {
    const more = async (offset) => (await ask(withQuery(`${path}/members`, { offset })))[which];
    return total > 0 && section(heading, total, paged(members[which], total, more, (names) => chips(names, "objects")));
  }

  return [
    element("h2", {}, concept.label),
    quiet(
      rough
        ? `${number(concept.size)} certain and ${counted(concept.possible_size, "possible member")}`
        : `${number(concept.size)} of ${counted(overview.counts.objects, "object")}`,
    ),
    Object.keys(members.labels).length > 0 && section(overview.label, null, labelShares(members.labels)),
    !rough &&
      section(
        "Attributes",
        concept.intent.length,
        concept.intent.length ? chips(concept.intent, "attributes") : quiet("No attribute is common to all."),
      ),
    parents.length > 0 && section("More general", parents.length, links(parents)),
    children.length > 0 && section("More specific", page.child_count, paged(children, page.child_count, moreChildren, links)),
    memberList(rough ? "Certain members" : "Members", "certain", concept.size),
    rough && memberList("Only possible members", "possible", concept.possible_size - concept.size),
    element(
      "footer",
      {},
      element("a", { href: path }, "Link to this concept"),
      element("a", { href: `${path}?as=ttl` }, "Turtle"),
      element("a", { href: `${path}?as=jsonld` }, "JSON-LD"),
    ),
  ];
}

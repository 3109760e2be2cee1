// The page of one concept: its words, its rule, its relatives and its members.
import { downloadLink } from "./downloads.js";
import { chips, conceptLinks, counted, element, folded, number, paged, quiet, rows, section } from "./elements.js";
import { memberTable } from "./members.js";
import { ask, conceptPath, withQuery } from "./server.js";

export const MATCHES = {
  exact_match: "same as",
  close_match: "close to",
  broad_match: "narrower than",
  narrow_match: "broader than",
  related_match: "related to",
};

export const wordOf = (value) => (value === true ? "yes" : value === false ? "no" : value);

export function conditionText({ column, in: values, min, below }) {
  if (values) return `${column}: ${values.map(wordOf).join(" or ")}`;
  if (min != null && below != null) return `${min} ≤ ${column} < ${below}`;
  return min != null ? `${column} ≥ ${min}` : `${column} < ${below}`;
}

function labelShares(labels, size) {
  const counts = Object.entries(labels).sort((one, two) => two[1] - one[1]);
  const uses = counts.reduce((sum, [, count]) => sum + count, 0);
  const total = Math.min(uses, size); // A member may have several labels.
  const row = ([label, count]) =>
    element(
      "li",
      {},
      element("span", {}, label),
      element("meter", { value: count, max: total, "aria-label": label }),
      element("span", { class: "size" }, number(count)),
    );
  return folded(counts, 10, (some) => element("ul", { class: "shares" }, some.map(row)));
}

/** A curator's texts by field and language. The server sends labels alone as `names`. */
export const wordsOf = ({ words, names = {} }) =>
  words ?? { label: Object.fromEntries(Object.entries(names).map(([tag, text]) => [tag, [text]])) };

const entry = (term, value) => [element("span", { class: "term" }, term), element("span", {}, value)];

function otherWords(concept) {
  const words = wordsOf(concept);
  const entries = Object.entries({
    label: "label",
    notations: "notation",
    synonyms: "also called",
    hidden_labels: "found by",
    definition: "definition",
    note: "note",
  }).flatMap(([key, term]) =>
    Object.entries(words[key] ?? {})
      .filter(
        ([tag, [text]]) =>
          !(["label", "definition"].includes(key) && text === concept[key] && ["", "en"].includes(tag)),
      )
      .map(([tag, texts]) => entry(tag ? `${term} (${tag})` : term, texts.join("; "))),
  );
  return entries.length > 0 && section("Words", null, rows(entries));
}

function mappings(concept) {
  const link = (iri) =>
    /^https?:/i.test(iri) ? element("a", { href: iri, target: "_blank", rel: "noreferrer" }, iri) : iri;
  const entries = Object.entries(MATCHES).flatMap(([key, term]) =>
    (concept[key] ?? []).map((iri) => entry(term, link(iri))),
  );
  return entries.length > 0 && section("Mappings", null, rows(entries));
}

function meaning({ rule, intent }) {
  if (rule) return rule.length > 0 && section("Rule", null, chips(rule.map(conditionText), "attributes"));
  if (!intent) return false;
  return section(
    "Attributes",
    intent.length,
    intent.length ? folded(intent, 40, (names) => chips(names, "attributes")) : quiet("No attribute is common to all."),
  );
}

function stability({ size, stability: low, stability_bounds: bounds, stability_margin: margin }) {
  if (low == null || size === 0) return false;
  const shares = new Set(bounds.map((share) => `${Math.floor(share * 1000 + 1e-6) / 10}%`));
  const without = margin < size ? ` Without ${counted(margin, "member")}, the rest would share more.` : "";
  return section(
    "Stability",
    null,
    element(
      "p",
      {},
      `${[...shares].join(" to ")} of the subsets of its members share just these attributes.${without}`,
    ),
  );
}

function overlapList(reference, overlaps) {
  const concepts = overlaps.map(({ concept, ...shared }) => ({ ...concept, shared }));
  const examples = ({ shared }) =>
    `Objects that may be in both: ${shared.examples.join(", ")}${shared.count > shared.examples.length ? ", …" : "."}`;
  return folded(concepts, 5, (some) =>
    conceptLinks(reference, some, ({ shared }) => `${number(shared.count)} shared`, examples),
  );
}

function sizeSentence({ size, possible_size: possible }, objects) {
  if (possible == null) return `${number(size)} of ${counted(objects, "object")}`;
  return (
    counted(size, "certain member") + (possible > size ? `, and ${number(possible - size)} more that may belong` : "")
  );
}

/** `page` and `members` are the answers of the concept's URL and of its `members`. `tools` and `history` are placed in it. */
export function conceptPanel(overview, page, members, tools, history) {
  const { reference } = overview;
  const { concept, parents, children, overlaps, related, kept } = page;
  const path = conceptPath(reference, concept.id);
  const links = (concepts) => conceptLinks(reference, concepts);
  // An empty bottom says nothing, and a taxonomy has none.
  const isLeaf = children.every(
    ({ size, possible_size: possible }) => !size && !possible && overview.kind !== "taxonomy",
  );
  const moreChildren = (offset) => ask(withQuery(`${path}/children`, { offset, limit: 200 }));
  const moreMembers = (parameters) => ask(withQuery(`${path}/members`, parameters));
  const table = (heading, which, total, remark) =>
    total > 0 &&
    section(heading, total, remark && quiet(remark), memberTable(overview, members, which, total, moreMembers));

  return [
    element(
      "div",
      { class: "head" },
      element(
        "div",
        {},
        element("h2", {}, concept.label),
        overview.counts.objects > 0 && quiet(sizeSentence(concept, overview.counts.objects)),
      ),
      tools,
    ),
    concept.iri && quiet(concept.iri),
    concept.definition && element("p", { class: "definition" }, concept.definition),
    element(
      "div",
      { class: "facts" },
      meaning(concept),
      concept.typical?.length > 0 &&
        section(concept.rule ? "Also typical" : "Typical", null, chips(concept.typical, "plain")),
      stability(concept),
      otherWords(concept),
      mappings(concept),
      Object.keys(members.labels).length > 0 &&
        section(overview.label, null, labelShares(members.labels, concept.size)),
      parents.length > 0 && section("More general", parents.length, folded(parents, 12, links)),
      overlaps.length > 0 && section("Overlaps with", overlaps.length, overlapList(reference, overlaps)),
      !isLeaf && section("More specific", page.child_count, paged(children, page.child_count, moreChildren, links)),
      related.length > 0 && section("Related", related.length, folded(related, 12, links)),
      kept.length > 0 &&
        section(
          "From its source",
          kept.length,
          folded(kept, 12, (some) => rows(some.map((pair) => entry(...pair)))),
        ),
    ),
    table(concept.possible_size == null ? "Members" : "Certain members", "certain", concept.size),
    table(
      "Only possible members",
      "possible",
      members.possible_count,
      concept.rule && "Only a missing value keeps each of these out.",
    ),
    history,
    element(
      "footer",
      {},
      element("a", { href: path }, "Link to this concept"),
      downloadLink(`${path}?as=ttl`, `${concept.id}.ttl`, "Turtle"),
      downloadLink(`${path}?as=jsonld`, `${concept.id}.jsonld`, "JSON-LD"),
    ),
  ];
}

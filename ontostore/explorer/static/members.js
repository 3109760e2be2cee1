// Objects with their values: the members of a concept, or those that a search has found by a value.
import { conceptLinks, counted, element, folded, number, paged, quiet, section } from "./elements.js";
import { ask, ontologyPath, withQuery } from "./server.js";

const FURTHER = 200; // rows

/** `which` is "certain" or "possible". `load(parameters)` gives a further page of the members. */
export function memberTable(overview, members, which, total, load) {
  const numeric = new Set(overview.form.fields.filter(({ kind }) => kind === "number").map(({ name }) => name));
  const look = (index) => ({ class: numeric.has(members.columns[index]) && "number" });
  const rowsOf = (page) => page[which].map((name) => [name, ...page.values[name]]);
  const row = ([name, ...cells]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      cells.map((text, index) => element("td", look(index), text)),
    );
  const further = async (offset) => rowsOf(await load({ offset, limit: FURTHER }));
  const [body, more] = paged(rowsOf(members), total, further, (some) => element("tbody", {}, some.map(row)));
  const head = element(
    "tr",
    {},
    element("th", {}, overview.id ?? "object"),
    members.columns.map((name, index) => element("th", look(index), name)),
  );
  const cut = members.column_count - members.columns.length;
  return [
    element("div", { class: "sheet", tabindex: 0 }, element("table", {}, element("thead", {}, head), body)),
    cut > 0 && quiet(`${counted(cut, "more column")} cannot be shown here.`),
    more,
  ];
}

export const objectsHaving = (reference, having, parameters) =>
  ask(withQuery(`${ontologyPath(reference)}/objects`, { having, ...parameters }));

export function havingPanel(overview, { name, size, concepts, members }) {
  const { reference, counts } = overview;
  const holders = concepts.map(({ concept, count }) => ({ ...concept, count }));
  const share = ({ count }) => `${number(count)} of them`;
  const load = async (parameters) => (await objectsHaving(reference, name, parameters)).members;
  return [
    element("h2", {}, name),
    quiet(`${number(size)} of ${counted(counts.objects, "object")} have this.`),
    size > 0 && [
      section(
        "Their most specific concepts",
        null,
        folded(holders, 8, (some) => conceptLinks(reference, some, share)),
      ),
      section("Objects", size, memberTable(overview, members, "certain", size, load)),
    ],
  ];
}

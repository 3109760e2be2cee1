// The forms that file objects in a concept by hand, and that learn rules from the filed ones.
import { changeLists } from "../changes.js";
import { differences } from "../compare.js";
import { conditionText } from "../concept.js";
import { chips, counted, element, field, folded, number, percent, quiet, rows, section } from "../elements.js";
import { INPUTS } from "../names.js";
import { ontologyPath } from "../server.js";
import { showForm } from "./editor.js";
import { Picker } from "./picker.js";
import { upload, write } from "./writing.js";

export function fileObjects(explorer) {
  const { overview, page } = explorer.shown;
  const { id, label } = page.concept;
  const [into, out] = ["Put in", "Take out"].map((title) => new Picker(title, overview.name, { kind: "object" }));
  const filings = () => [into, out].flatMap(({ ids }, way) => ids.map((name) => [name, { [id]: way === 0 }]));
  const send = (parameters, signal) =>
    write("PATCH", `${ontologyPath(overview.name)}/filings`, parameters, Object.fromEntries(filings()), signal);
  showForm(explorer, {
    title: `File objects in “${label}”`,
    verb: "Save",
    view: [
      quiet("An object stays in any other concepts that it has. One that meets this concept’s rule remains a member."),
      into.view,
      out.view,
    ],
    first: into.input,
    preview: async (signal) => filings().length > 0 && changeLists((await send({ dry_run: true }, signal)).changes),
    async save(parameters) {
      if (filings().length === 0) return;
      const answer = await send({ message: `Filed objects in “${label}”`.slice(0, 500), ...parameters });
      return [answer, `Saved in version ${answer.version}.`];
    },
  });
}

/** Store the object that was classified, in the concept that was suggested for it. */
export async function addObject(explorer, { name, row }, concept) {
  const { overview } = explorer.shown;
  const path = ontologyPath(overview.name);
  if (overview.id && !row[overview.id] && !name)
    throw new Error("It needs a name. Give one in “Call it”, and classify it again.");
  const record = { ...(overview.id && { [overview.id]: name }), ...row };
  const file = new File([JSON.stringify([record])], "the form.json");
  const { version } = await upload(`${path}/add`, {}, file, { stores: true, onProgress() {} });
  const [added] = (await differences(`${overview.name}@${version}`, overview.version)).page.objects_added.slice(-1);
  const answer = await write("PATCH", `${path}/filings`, {}, { [added]: { [concept.id]: true } });
  await explorer.saved(answer, `Added “${added}” to “${concept.label}”.`, { id: concept.id, classify: null });
}

function proposal({ label, rule, accepted, reason, tested, precision, recall, members, joining }) {
  const figures =
    tested > 0 &&
    `Right for ${percent(precision)} of ${counted(tested, "object")} that it was not learnt from. ` +
      `It finds ${percent(recall)} of the ${number(members)} members.`;
  const joiners = accepted && joining.length > 0;
  return element(
    "div",
    { class: "finding" },
    element("b", {}, label),
    rule && chips(rule.map(conditionText), accepted ? "attributes" : "plain"),
    figures && quiet(figures),
    !accepted && quiet(`It gets no rule, as ${reason}.`),
    joiners && [quiet("These would join it:"), folded(joining, 12, (names) => chips(names, "objects"))],
  );
}

/** For the shown concept or, at the top, for all that have members and no rule. */
export function proposeRules(explorer) {
  const { overview, page } = explorer.shown;
  const isTop = page.concept.id === overview.top;
  const bar = element("input", { type: "number", min: 1, max: 100, value: 95, required: true, step: "any" });
  const define = (parameters, signal) => {
    const body = { concepts: isTop ? [] : [page.concept.id], min_precision: bar.valueAsNumber / 100 };
    return write("POST", `${ontologyPath(overview.name)}/define`, parameters, body, signal);
  };
  const list = (heading, found) =>
    found.length > 0 &&
    section(
      heading,
      found.length,
      folded(found, 20, (some) => rows(some.map(proposal))),
    );
  showForm(explorer, {
    title: isTop ? "Rules for all concepts" : `A rule for “${page.concept.label}”`,
    verb: isTop ? "Use these rules" : "Use this rule",
    view: [
      quiet(
        "A rule is learnt from the filed objects, and tested on some that were left out. Whatever meets it becomes a member, so it places new objects with certainty.",
      ),
      field(`${INPUTS.min_precision}, in %`, bar),
    ],
    first: bar,
    async preview(signal) {
      if (!bar.validity.valid) return null;
      const { concepts } = await define({ dry_run: true }, signal);
      const having = (way) => concepts.filter(({ accepted }) => accepted === way);
      return [list("Proposed", having(true)), list("No rule", having(false))];
    },
    async save(parameters) {
      const answer = await define({ message: "Learnt rules from the filed objects", ...parameters });
      if (!answer.stored) throw new Error("No rule was good enough, so nothing was stored.");
      const count = answer.concepts.filter(({ accepted }) => accepted).length;
      const reference = `${overview.name}@${answer.version}`;
      return [{ ...answer, reference }, `Stored ${counted(count, "rule")} in version ${answer.version}.`];
    },
  });
}

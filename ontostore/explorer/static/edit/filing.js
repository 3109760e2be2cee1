// The forms that file objects in a concept by hand, and that learn rules from the filed ones.
import { changeLists } from "../changes.js";
import { differences } from "../compare.js";
import { conditionText } from "../concept.js";
import { chips, counted, element, field, folded, number, percent, quiet, rows, section } from "../elements.js";
import { INPUTS } from "../names.js";
import { found } from "../search.js";
import { ontologyPath } from "../server.js";
import { report } from "../status.js";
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
      const answer = await send({ message: `Filed objects in “${label}”`, ...parameters });
      return [answer, `Saved in version ${answer.version}.`];
    },
  });
}

/** Store the object that was classified, in the concept that was suggested for it. */
export async function addObject(explorer, { name: called, row }, concept) {
  const { overview } = explorer.shown;
  const { id: naming, filed_in: filing } = overview;
  const [path, name] = [ontologyPath(overview.name), row[naming] ?? called];
  if (naming && !name) return report("It needs a name. Give one in “Call it”.");
  const { hits } = naming ? await found(overview.name, { text: name.slice(0, 200), kind: "object" }) : { hits: [] };
  if (hits.some((hit) => hit.name === name))
    return report(`There is an object “${name}” already. To file that one, open the concept and use “File objects”.`);
  const record = { ...row, ...(naming && { [naming]: name }), ...(filing && { [filing]: concept.id }) };
  const message = `Added an object to “${concept.label}”`;
  const file = new File([JSON.stringify([record])], "classified.json");
  let answer = await upload(`${path}/add`, { message }, file, { stores: true, onProgress() {} });
  const added = (await differences(answer.reference, overview.version)).page.objects_added.at(-1);
  // Without a column for its concept, filing it is a change of its own.
  if (!filing) answer = await write("PATCH", `${path}/filings`, { message }, { [added]: { [concept.id]: true } });
  await explorer.saved({ ...answer, notes: [] }, `Added “${added}” to “${concept.label}”.`, {
    id: concept.id,
    classify: null,
  });
}

/** `unwanted` has the ids of the concepts whose rules the user has unticked. */
function proposal(unwanted, { id, label, rule, accepted, reason, tested, precision, recall, members, joining }) {
  const figures =
    tested > 0 &&
    `Right for ${percent(precision)} of ${counted(tested, "object")} that it was not learnt from. ` +
      `It finds ${percent(recall)} of the ${number(members)} members.`;
  const input = (event) => {
    event.stopPropagation(); // The proposals stay as they are.
    unwanted[event.target.checked ? "delete" : "add"](id);
  };
  const joiners = accepted && joining.length > 0;
  return element(
    "div",
    { class: "finding" },
    element(
      "label",
      {},
      accepted && element("input", { type: "checkbox", checked: !unwanted.has(id), input }),
      element("b", {}, label),
    ),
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
  const unwanted = new Set();
  let proposed = [];
  const define = (concepts, parameters, signal) => {
    const body = { concepts, min_precision: bar.valueAsNumber / 100 };
    return write("POST", `${ontologyPath(overview.name)}/define`, parameters, body, signal);
  };
  const list = (heading, all) =>
    all.length > 0 &&
    section(
      heading,
      all.length,
      folded(all, 20, (some) => rows(some.map((each) => proposal(unwanted, each)))),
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
      proposed = [];
      if (!bar.validity.valid) return null;
      const { concepts } = await define(isTop ? [] : [page.concept.id], { dry_run: true }, signal);
      const having = (way) => concepts.filter(({ accepted }) => accepted === way);
      proposed = having(true);
      return [list("Proposed", proposed), list("No rule", having(false))];
    },
    async save(parameters) {
      const chosen = proposed.map(({ id }) => id).filter((id) => !unwanted.has(id));
      if (chosen.length === 0) throw new Error("No rule is proposed and ticked, so there is nothing to store.");
      const answer = await define(chosen, { message: "Learnt rules from the filed objects", ...parameters });
      const count = answer.concepts.filter(({ accepted }) => accepted).length;
      const reference = `${overview.name}@${answer.version}`;
      return [{ ...answer, reference }, `Stored ${counted(count, "rule")} in version ${answer.version}.`];
    },
  });
}

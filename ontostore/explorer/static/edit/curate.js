// The forms that edit, add, move and retire a concept.
import { changeLists, movements } from "../changes.js";
import { conditionText } from "../concept.js";
import { button, element, fill, notes, quiet, section } from "../elements.js";
import { ask, conceptPath, ontologyPath } from "../server.js";
import { conflict, same } from "./cells.js";
import { showForm } from "./editor.js";
import { fileObjects, proposeRules } from "./filing.js";
import { Picker } from "./picker.js";
import { ruleInputs } from "./rule.js";
import { wordInputs } from "./words.js";
import { write } from "./writing.js";

// Every request goes by the bare name, so that a form outlasts the versions that others make meanwhile.
const DRY = { dry_run: true };

const logged = (message, parameters) => ({ message, ...parameters });
const canHaveRule = (overview) => overview.has_rules && !overview.awaits_rows;

const ruleSection = (rule, ...more) =>
  section(
    "Rule",
    null,
    quiet("Whatever meets all of these conditions is a member. Without any, it holds what is filed in it."),
    rule.view,
    more,
  );

/** The inputs for a stored rule. `seen` gives the stored one that the user knows of. */
function editedRule(fields, first) {
  const [list, otherRule] = [element("div"), element("div")];
  let [seen, inputs, unchanged] = [first];

  function show(rule) {
    inputs = ruleInputs(fields, rule ?? []);
    unchanged = inputs.read();
    fill(list, inputs.view);
  }

  const change = () => !same(inputs.read(), unchanged) && { where: inputs.read() };

  function compare(theirs) {
    if (!change() || same(theirs, seen)) return;
    const keepMine = () => {
      seen = theirs;
    };
    const takeTheirs = () => {
      keepMine();
      show(theirs);
    };
    fill(
      otherRule,
      conflict(theirs?.map(conditionText).join(" and "), { "Keep mine": keepMine, "Take theirs": takeTheirs }),
    );
  }

  show(first);
  return { view: [list, otherRule], change, compare, seen: () => seen ?? null };
}

function edit(explorer) {
  const { overview, page } = explorer.shown;
  const { concept } = page;
  const path = conceptPath(overview.name, concept.id);
  const words = wordInputs(overview, page);
  const rule =
    canHaveRule(overview) && concept.id !== overview.top ? editedRule(overview.form.fields, concept.rule) : null;
  const newRule = () => rule?.change();

  async function showConflicts(error) {
    if (error.status !== 409 || error.needsYes) throw error;
    const { concept: latest } = await ask(path);
    words.compare(latest);
    rule?.compare(latest.rule);
    throw error;
  }

  showForm(explorer, {
    title: `Edit “${concept.label}”`,
    verb: "Save",
    view: [words.view, rule && ruleSection(rule)],
    isLong: true,
    first: words.label.input,
    preview: async (signal) => newRule() && movements(await write("PATCH", path, DRY, newRule(), signal)),
    async save(parameters) {
      const body = { ...words.read(), ...newRule() };
      if (!body.where && Object.keys(body.words).length === 0) return;
      body.replaces.rule = rule?.seen();
      const given = body.where ? logged(`Changed the rule of “${concept.label}”`, parameters) : parameters;
      const answer = await write("PATCH", path, given, body).catch(showConflicts);
      return [answer, answer.reference === overview.reference ? "Saved." : `Saved in version ${answer.version}.`];
    },
  });
}

function add(explorer) {
  const { overview, page } = explorer.shown;
  const parent = page.concept;
  const path = `${ontologyPath(overview.name)}/concepts`;
  const words = wordInputs(overview, null);
  const rule = canHaveRule(overview) && ruleInputs(overview.form.fields, parent.rule ? [{}] : []);
  const placing = () => ({ under: parent.id, where: rule ? rule.read() : [] });
  const inherited =
    parent.rule?.length > 0 &&
    quiet(`A rule also takes those of its parent: ${parent.rule.map(conditionText).join(", ")}.`);
  showForm(explorer, {
    title: `A new concept below “${parent.label}”`,
    verb: "Add the concept",
    view: [words.view, rule && ruleSection(rule, inherited)],
    isLong: true,
    first: words.label.input,
    async preview(signal) {
      if (placing().where.length === 0) return null;
      const label = words.label.texts[0] ?? "the new concept";
      return movements(await write("POST", path, DRY, { label, ...placing() }, signal));
    },
    async save(parameters) {
      const [label = ""] = words.label.texts;
      const body = { label, lang: words.label.tag, words: words.read().words, ...placing() };
      const answer = await write("POST", path, logged(`Added “${label}”`, parameters), body);
      return [answer, `Added “${label}” in version ${answer.version}.`, { id: answer.concept.id }];
    },
  });
}

/** Where it was dragged or pasted, it leaves the parent `from`, and goes `to` another. */
export function move(explorer, { from, to } = {}) {
  const { overview, page } = explorer.shown;
  const { concept, stated } = page;
  const path = `${conceptPath(overview.name, concept.id)}/move`;
  const statedIds = stated.map(({ id }) => id);
  const isNewParent = to && ![overview.top, ...statedIds].includes(to.id);
  const parents = new Picker("Move it under", overview.name, {
    chosen: isNewParent ? [to] : [],
    except: [overview.top, concept.id, ...statedIds],
  });
  const boxes = statedIds.map((id) => element("input", { type: "checkbox", value: id, checked: id !== from }));
  const ticks = stated.map(({ label }, place) => element("label", { class: "tick" }, boxes[place], label));
  // An only parent gives way to the first new one, as in any move. The user may tick it again.
  if (boxes.length === 1)
    parents.view.addEventListener("input", () => boxes[0].removeAttribute("checked"), { once: true });
  const wanted = () => [...boxes.filter(({ checked }) => checked).map(({ value }) => value), ...parents.ids];
  const body = () => ({ under: wanted().length > 0 ? wanted() : [overview.top], replaces: statedIds });
  const isMoved = () => String(wanted()) !== String(statedIds);
  showForm(explorer, {
    title: `Move “${concept.label}”`,
    verb: "Move the concept",
    view: [
      quiet(
        "Its children and its members go with it. It may have several parents, and without one it stands at the top.",
      ),
      parents.view,
      stated.length > 0 &&
        element("fieldset", {}, element("legend", {}, "Keep it under"), element("div", { class: "ticks" }, ticks)),
    ],
    first: to ? null : parents.input,
    async preview(signal) {
      if (!isMoved()) return quiet("Its place stays as it is.");
      const answer = await write("POST", path, DRY, body(), signal);
      return [notes(answer.notes), changeLists(answer.changes)];
    },
    async save(parameters) {
      if (!isMoved()) return;
      const answer = await write("POST", path, logged(`Moved “${concept.label}”`, parameters), body());
      return [answer, `Moved “${concept.label}” in version ${answer.version}.`];
    },
  });
}

function retire(explorer) {
  const { overview, page } = explorer.shown;
  const { concept, parents } = page;
  const path = conceptPath(overview.name, concept.id);
  const successor = new Picker("Replaced by", overview.name, { single: true, except: [overview.top, concept.id] });
  const remove = (parameters, signal) =>
    write("DELETE", path, { replaced_by: successor.ids, ...parameters }, null, signal);
  showForm(explorer, {
    title: `Retire “${concept.label}”`,
    verb: "Retire the concept",
    view: [
      quiet(
        "Its children move up, and what is filed in it goes to its successor or its parents. Exports keep it as deprecated, so links to it go on working.",
      ),
      successor.view,
    ],
    first: successor.input,
    preview: async (signal) => changeLists((await remove(DRY, signal)).changes),
    async save(parameters) {
      const answer = await remove(logged(`Retired “${concept.label}”`, parameters));
      return [answer, `Retired “${concept.label}” in version ${answer.version}.`, { id: parents[0].id }];
    },
  });
}

export async function bringBack(explorer, { id, label }) {
  const path = `${conceptPath(explorer.shown.overview.name, id)}/restore`;
  const answer = await write("POST", path, logged(`Brought back “${label}”`));
  await explorer.saved(answer, `Brought back “${label}” in version ${answer.version}.`, { id });
}

export function curatingTools(explorer) {
  const { overview, page } = explorer.shown;
  const { concept } = page;
  const isPart = overview.has_rules && concept.id !== overview.top;
  const hasRows = overview.counts.objects > 0 && canHaveRule(overview);
  const tools = [
    ["Edit", edit, true],
    ["Add below", add, overview.has_rules],
    ["Move", move, isPart],
    ["File objects", fileObjects, isPart && hasRows],
    ["Propose a rule", proposeRules, isPart && hasRows && concept.size > 0 && !concept.rule],
    ["Propose rules", proposeRules, !isPart && hasRows && page.children.some(({ rule, size }) => size && !rule)],
    ["Retire", retire, isPart],
  ];
  return element(
    "div",
    { class: "tools" },
    tools.map(([text, open, applies]) => applies && button(text, () => open(explorer))),
  );
}

// The forms that edit, add and retire a concept. They take the place of its page, and say what saving would do.
import { changeLists } from "./changes.js";
import { wordsOf } from "./concept.js";
import {
  button,
  byId,
  chips,
  counted,
  element,
  field,
  fill,
  folded,
  problem,
  quiet,
  section,
  suggestions,
} from "./elements.js";
import { ruleInputs } from "./rule.js";
import { conceptPath, ontologyPath, signals, withQuery } from "./server.js";
import { announce } from "./status.js";
import { write } from "./writing.js";

const PAUSE = 250; // milliseconds after the last change
const SINGLE = ["label", "definition", "note"];
// Each list's key in a request, and in a concept's words.
const LISTS = { synonyms: "synonyms", match: "exact_match", close_match: "close_match", broad_match: "broad_match" };

const lines = ({ value }) =>
  value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

const shownTag = ({ label = {} }, shown) =>
  ["", "en", ...Object.keys(label)].find((tag) => label[tag]?.[0] === shown) ?? "";

/** `read` gives only what differs from the concept's words in the chosen language. A new concept has fewer fields. */
function wordInputs(concept) {
  const words = wordsOf(concept ?? {});
  const area = (placeholder) => element("textarea", { rows: 2, placeholder });
  const inputs = {
    label: element("input", { required: !concept }),
    definition: area(),
    note: area(),
    synonyms: area("One to a line"),
  };
  for (const key of ["match", "close_match", "broad_match"]) inputs[key] = area("IRIs, one to a line");
  const lang = element("input", {
    placeholder: "none, or a tag such as de",
    autocomplete: "off",
    input: () => concept && switchLanguage(),
  });
  // An imported concept opens in the language that it is shown in.
  if (concept?.iri) lang.value = shownTag(words, concept.label);
  const tag = () => lang.value.trim().toLowerCase();
  const stored = (key) => {
    const texts = words[LISTS[key] ?? key]?.[key.endsWith("match") ? "" : tag()];
    return texts ?? (key === "label" && concept && !tag() ? [concept.label] : []);
  };
  const filled = {};
  function show(keys) {
    for (const key of keys) inputs[key].value = filled[key] = stored(key).join("\n");
  }
  /** What the user has typed stays, since the language may well be given after it. */
  function switchLanguage() {
    const typed = lines(inputs.synonyms).filter((text) => !filled.synonyms.split("\n").includes(text));
    show([...SINGLE.filter((key) => inputs[key].value === filled[key]), "synonyms"]);
    inputs.synonyms.value = [...stored("synonyms"), ...typed].join("\n");
  }
  function read() {
    const changed = SINGLE.filter((key) => inputs[key].value.trim() !== (stored(key)[0] ?? ""));
    const remove = Object.keys(LISTS).flatMap((key) =>
      stored(key).filter((text) => !lines(inputs[key]).includes(text)),
    );
    // `remove` takes a text from every list, so a list that is to keep it asks for it again.
    const added = Object.keys(LISTS).map((key) => [
      key,
      lines(inputs[key]).filter((text) => !stored(key).includes(text) || remove.includes(text)),
    ]);
    const lists = [...added, ["remove", remove]].filter(([, texts]) => texts.length > 0);
    const entries = [...changed.map((key) => [key, inputs[key].value.trim()]), ...lists];
    return Object.fromEntries(entries.length > 0 && tag() ? [...entries, ["lang", lang.value.trim()]] : entries);
  }
  /** The curators' texts that the page knows of. The server refuses to replace any other. */
  const replaces = () => Object.fromEntries(SINGLE.map((key) => [key, words[key]?.[tag()]?.[0] ?? ""]));
  show(Object.keys(inputs));
  inputs.definition.placeholder = (!words.definition && concept?.definition) || "";
  const tags = new Set(Object.values(words).flatMap(Object.keys).filter(Boolean));
  const view = [
    field("Language", lang, suggestions(lang, [...tags])),
    field("Label", inputs.label),
    field("Definition", inputs.definition),
    field("Synonyms", inputs.synonyms),
    concept && field("Note", inputs.note),
  ];
  const mapped = ["match", "close_match", "broad_match"].some((key) => stored(key).length > 0);
  const mappings = element(
    "details",
    { open: mapped },
    element("summary", {}, "Mappings to other vocabularies"),
    field("Same as", inputs.match),
    concept && [field("Close to", inputs.close_match), field("Narrower than", inputs.broad_match)],
  );
  return { view, mappings, read, replaces, first: inputs.label };
}

function movements({ concept, joined, joined_count: joining, left, left_count: leaving }) {
  const names = (heading, some, count) =>
    count > 0 &&
    section(
      heading,
      count,
      folded(some, 12, (part) => chips(part, "objects"), count),
    );
  return [
    element(
      "p",
      { class: "outcome" },
      `It would have ${counted(concept.size, "member")}.`,
      joining + leaving === 0 && " No object would join or leave.",
    ),
    names("Would join", joined, joining),
    names("Would leave", left, leaving),
  ];
}

/** `preview(signal)` says what the form would do as it stands, and `save()` does it. */
function showForm({ title, verb, view, first, preview, save, close }) {
  const result = element("div", { class: "preview", "aria-live": "polite" });
  const failure = element("div");
  const confirm = element("button", { class: "primary" }, verb);
  const nextSignal = signals();
  let timer;

  function schedule() {
    const signal = nextSignal();
    clearTimeout(timer);
    fill(failure);
    result.ariaBusy = "true";
    timer = setTimeout(async () => {
      const shown = await preview(signal).catch(problem);
      if (!signal.aborted) fill(result, shown).ariaBusy = "false";
    }, PAUSE);
  }

  async function submit(event) {
    event.preventDefault();
    fill(confirm, "Saving …").disabled = true;
    await save().catch((error) => fill(failure, problem(error)));
    fill(confirm, verb).disabled = false;
  }

  const actions = element("div", { class: "actions" }, confirm, button("Cancel", close));
  const form = element(
    "form",
    { class: "editor", submit, input: schedule },
    element("div", {}, view),
    element("div", { class: "foot" }, result, element("div", { class: "saving" }, failure, actions)),
  );
  announce();
  fill(byId("concept"), element("h2", {}, title), form).scrollTop = 0;
  first.focus();
  schedule();
}

const ruleSection = (rule) =>
  section(
    "Rule",
    null,
    quiet("A member meets all of these conditions. They also decide where the concept stands."),
    rule.view,
  );

function edit({ reference, form, top }, concept, { saved, close }) {
  const path = conceptPath(reference, concept.id);
  const words = wordInputs(concept);
  const rule = concept.rule && concept.id !== top && ruleInputs(form.fields, concept.rule);
  const stored = rule && String(rule.read());
  const newRule = () => rule && String(rule.read()) !== stored && { where: rule.read() };
  showForm({
    title: `Edit “${concept.label}”`,
    verb: "Save",
    view: [words.view, rule && ruleSection(rule), words.mappings],
    first: words.first,
    close,
    async preview(signal) {
      if (!newRule()) return rule && quiet("Change the rule to see who would join or leave.");
      return movements(await write("PATCH", withQuery(path, { dry_run: true }), newRule(), signal));
    },
    async save() {
      const body = { ...words.read(), ...newRule() };
      if (Object.keys(body).length === 0) return close();
      const answer = await write(
        "PATCH",
        withQuery(path, { message: `Changed the rule of “${concept.label}”`.slice(0, 500) }),
        { ...body, replaces: words.replaces() },
      ).catch((error) => {
        if (error.status === 409) error.message += " Copy what you have typed, and reload the page.";
        throw error;
      });
      await saved(answer, answer.reference === reference ? "Saved." : `Saved as version ${answer.version}.`);
      close(); // Any sooner, the old page would be back, with buttons that lead to a refusal.
    },
  });
}

function add({ reference, form }, parent, { saved, close }) {
  const path = `${ontologyPath(reference)}/concepts`;
  const words = wordInputs(null);
  const rule = ruleInputs(form.fields, [...parent.rule, {}]);
  const inherited = String(rule.read());
  showForm({
    title: "A new concept",
    verb: "Add the concept",
    view: [words.view, ruleSection(rule), words.mappings],
    first: words.first,
    close,
    async preview(signal) {
      if ([inherited, ""].includes(String(rule.read())))
        return quiet("Give it a condition of its own to see who would join.");
      const body = { label: words.read().label || "the new concept", where: rule.read() };
      return movements(await write("POST", withQuery(path, { dry_run: true }), body, signal));
    },
    async save() {
      const body = { ...words.read(), where: rule.read() };
      const answer = await write("POST", withQuery(path, { message: `Added “${body.label}”`.slice(0, 500) }), body);
      await saved(answer, `Added “${body.label}” in version ${answer.version}.`, { id: answer.concept.id });
    },
  });
}

function retire({ reference }, { concept, parents }, { saved, close, labels }) {
  const successor = element("input", { placeholder: "none", autocomplete: "off" });
  const others = labels()
    .slice(1)
    .filter((label) => label !== concept.label);
  const address = (parameters) =>
    withQuery(conceptPath(reference, concept.id), { replaced_by: successor.value.trim() || null, ...parameters });
  showForm({
    title: `Retire “${concept.label}”`,
    verb: "Retire the concept",
    view: [
      quiet(
        "Its children move up, and its members stay in the concepts above. Exports keep it as deprecated, so links to it go on working.",
      ),
      field("Replaced by", successor, suggestions(successor, others)),
    ],
    first: successor,
    close,
    preview: async (signal) => changeLists((await write("DELETE", address({ dry_run: true }), null, signal)).changes),
    async save() {
      const answer = await write("DELETE", address({ message: `Retired “${concept.label}”`.slice(0, 500) }));
      await saved(answer, `Retired “${concept.label}” in version ${answer.version}.`, { id: parents[0].id });
    },
  });
}

/** `saved(answer, sentence, place)` shows the outcome, `close()` brings the page back, and `labels()` lists the concepts. */
export function curatingTools({ overview, page }, explorer) {
  const { concept, parents } = page;
  return element(
    "div",
    { class: "tools" },
    button("Edit", () => edit(overview, concept, explorer)),
    concept.rule && button("Add below", () => add(overview, concept, explorer)),
    overview.has_rules && parents.length > 0 && button("Retire", () => retire(overview, page, explorer)),
  );
}

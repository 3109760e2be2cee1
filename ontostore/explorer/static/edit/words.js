// The inputs for a concept's words, in all its languages at once.
import { MATCHES, wordsOf } from "../concept.js";
import { button, disclosure, element, field } from "../elements.js";
import { Cell, same } from "./cells.js";
import { Picker } from "./picker.js";

const TRANSLATED = {
  label: "Label",
  definition: "Definition",
  synonyms: "Synonyms",
  note: "Note",
  hidden_labels: "Hidden labels",
};
const SINGLE = ["label", "definition", "note"];
const HINTS = { synonyms: "one to a line", hidden_labels: "misspellings to find it by", notations: "one to a line" };

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** The language that the concept is shown in comes first. A text without one counts as being in the ontology's. */
function tagsOf([usual, ...others], words) {
  const own = Object.keys(TRANSLATED).flatMap((key) => Object.keys(words[key] ?? {}));
  const alike = ["", "en"].includes(usual) ? ["", "en"] : [usual, ""];
  const first = alike.find((tag) => words.label?.[tag]) ?? alike.find((tag) => own.includes(tag)) ?? usual;
  return [...new Set([first, ...others.filter((tag) => !alike.includes(tag)), ...own])];
}

/** `page` is null for a new concept. `read` gives the `words` that were changed, and what each `replaces`. */
export function wordInputs({ name, languages, top }, page) {
  const words = wordsOf(page?.concept ?? {});
  const cells = [];
  const tags = [];

  function cell(key, tag, attributes) {
    const input = element(key === "label" ? "input" : "textarea", {
      rows: 1,
      lang: tag || null,
      placeholder: HINTS[key],
      ...attributes,
    });
    cells.push(Object.assign(new Cell(input, words[key]?.[tag] ?? [], !SINGLE.includes(key)), { key, tag }));
    return cells.at(-1);
  }

  const groups = Object.fromEntries(
    Object.entries(TRANSLATED).map(([key, title]) => [
      key,
      element("fieldset", { class: "translated" }, element("legend", {}, title)),
    ]),
  );

  function addLanguage(tag) {
    if (!tags.includes(tag)) {
      for (const [key, title] of Object.entries(TRANSLATED)) {
        const about = { "aria-label": tag ? `${title} (${tag})` : title, ...(tags.length && { placeholder: null }) };
        const row = [element("span", { class: "tag" }, tag), element("div", {}, cell(key, tag, about).view)];
        groups[key].append(element("div", {}, row));
      }
      tags.push(tag);
    }
    return cells.find((each) => each.key === "label" && each.tag === tag);
  }

  const [label] = tagsOf(languages, words).map(addLanguage);
  if (page && !words.label?.[label.tag] && !page.concept.iri) label.show([page.concept.label]);
  if (page && !words.definition) cells[1].input.placeholder = page.concept.definition ?? "";
  label.input.required = !page;

  const newTag = element("input", {
    "aria-label": "Another language",
    placeholder: "such as de or pt-BR",
    autocomplete: "off",
    // A tag that is only typed must not pass for the language of the texts above it.
    input: () => newTag.setCustomValidity(newTag.value.trim() && "Add this language, or empty the field."),
    keydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      takeNewTag();
    },
  });

  function takeNewTag() {
    const tag = newTag.value.trim().toLowerCase();
    newTag.setCustomValidity(/^[a-z]{2,3}(-[a-z0-9]+)*$/.test(tag) ? "" : "Give a language’s tag, such as de.");
    if (!newTag.reportValidity()) return;
    newTag.value = "";
    addLanguage(tag).input.focus();
  }

  const relatedIds = words.related?.[""] ?? [];
  const related = new Picker("Related", name, {
    chosen: relatedIds.map((id) => page.related.find((each) => each.id === id) ?? { id, label: id }),
    except: [top, page?.concept.id],
  });

  function untagged(key, title, attributes) {
    const [input, after] = cell(key, "", attributes).view;
    return field(title, input, after);
  }

  const has = (...keys) => keys.some((key) => words[key]);
  const view = [
    groups.label,
    groups.definition,
    groups.synonyms,
    element("div", { class: "languages" }, newTag, button("Add a language", takeNewTag)),
    disclosure("Notes, notations and related concepts", has("note", "hidden_labels", "notations", "related"), [
      groups.note,
      groups.hidden_labels,
      untagged("notations", "Notations"),
      related.view,
    ]),
    disclosure(
      "Mappings to other vocabularies",
      has(...Object.keys(MATCHES)),
      Object.entries(MATCHES).map(([key, term]) =>
        untagged(key, capitalised(term), { placeholder: "IRIs, one to a line" }),
      ),
    ),
  ];

  function read() {
    const changed = cells.filter((each) => each.isChanged);
    if (!same(related.ids, relatedIds)) changed.push({ key: "related", tag: "", texts: related.ids, seen: relatedIds });
    const body = { words: {}, replaces: {} };
    for (const { key, tag, texts, seen } of changed) {
      body.words[key] = { ...body.words[key], [tag]: texts };
      body.replaces[key] = { ...body.replaces[key], [tag]: seen };
    }
    return body;
  }

  function compare(concept) {
    for (const each of cells) each.compare(wordsOf(concept)[each.key]?.[each.tag] ?? []);
  }

  return { view, read, compare, label };
}

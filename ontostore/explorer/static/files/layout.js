// The inputs that say where a file's table is and how it is written, for when the reader cannot tell.
import { disclosure, element, field, fill, select } from "../elements.js";
import { LAYOUT } from "../names.js";

function optionFrom(key, text) {
  if (text === "") return null;
  if (key === "missing") return text.split(",").map((word) => word.trim());
  return key === "merge_by" && text === '""' ? "" : text;
}

/** Enter must apply the text, and not save the form. */
function applyOnEnter(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.target.blur();
}

export class Layout {
  /** The reading options that have been given. */
  values = {};
  sheets = element("div", { class: "options" });
  #fields;
  #changed;

  constructor(changed) {
    this.#changed = changed;
    this.#fields = Object.fromEntries(Object.entries(LAYOUT).map(([key, parts]) => [key, this.#field(key, ...parts)]));
    this.details = disclosure(
      "The file’s layout",
      false,
      element("div", { class: "options" }, Object.values(this.#fields)),
    );
  }

  /** A file that cannot be read mostly needs a word about its layout, and a `message` may say which. */
  unfold(message, isUnreadable) {
    const [key] = Object.entries(LAYOUT).find(([, [title]]) => message.includes(`“${title}`)) ?? [];
    this.details.open ||= key ? this.details.contains(this.#fields[key]) : isUnreadable;
    this.#fields[key]?.scrollIntoView({ block: "center" });
  }

  /** A choice between sheets matters too much to be folded away. */
  offerSheets({ sheets: names, sheet }) {
    if (names.length < 2 || this.sheets.childElementCount > 0) return;
    this.#fields.sheet.remove();
    const view = this.#field(
      "sheet",
      LAYOUT.sheet[0],
      names.map((name) => [name, name]),
    );
    fill(view.querySelector("option"), sheet ? `${sheet}, by a guess` : "choose one …");
    this.#fields.sheet = view;
    fill(this.sheets, view);
  }

  #field(key, title, choices) {
    const change = ({ target }) => {
      this.values[key] = optionFrom(key, target.value);
      this.#changed();
    };
    if (typeof choices === "string")
      return field(title, element("input", { change, keydown: applyOnEnter, placeholder: choices }));
    return field(
      title,
      select([["", "find out"], ...(Array.isArray(choices) ? choices : Object.entries(choices))], "", { change }),
    );
  }
}

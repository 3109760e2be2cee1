// How a table's columns were read, and the inputs that correct it. Together they make a recipe.
import { counted, element, fill, notes, option, quiet } from "./elements.js";
import { layoutInputs } from "./layout.js";

export const ROLES = {
  category: "categories",
  number: "numbers",
  cross: "yes or no",
  date: "dates",
  tags: "lists of tags",
  path: "paths, as in A > B",
  text: "text",
  id: "the objects’ names",
  label: "the label to predict",
  ignored: "leave it out",
};

export class Columns {
  #roles = new Map(); // those that the user chose
  #layout;
  #table = element("div");

  constructor(changed) {
    this.changed = changed;
    this.#layout = layoutInputs((key) => {
      if (["header", "sheet", "delimiter", "pairs"].includes(key)) this.#roles.clear(); // The columns may be others now.
      changed();
    });
    this.view = [this.#table, this.#layout.view];
  }

  get recipe() {
    const chosen = [...this.#roles];
    const having = (...roles) => chosen.filter(([, role]) => roles.includes(role));
    const typed = having("category", "number", "cross", "date", "tags", "path", "text");
    const types = typed.map(([name, type]) => [name, { type }]);
    const [id, label] = ["id", "label"].map((role) => having(role)[0]?.[0]);
    return {
      id,
      label,
      ignore: having("ignored").map(([name]) => name),
      columns: Object.fromEntries(types),
      ...this.#layout.values,
    };
  }

  /** A file that cannot be read mostly needs a word about its layout. */
  showFailure() {
    this.#layout.view.open = true;
  }

  show({ objects, attributes, columns, notes: remarks }) {
    const focused = this.#table.querySelector(":focus")?.ariaLabel;
    const scrolled = this.#table.querySelector(".sheet")?.scrollTop;
    const head = element(
      "tr",
      {},
      ["Column", "Read as", "What it holds", "In the file"].map((text) => element("th", {}, text)),
    );
    const table = element(
      "table",
      { class: "columns" },
      element("thead", {}, head),
      element(
        "tbody",
        {},
        columns.map((each) => this.#row(each)),
      ),
    );
    const sheet = element("div", { class: "sheet" }, table);
    const size =
      attributes == null
        ? `${counted(objects, "row")} and ${counted(columns.length, "column")}. Correct any column that was misread.`
        : `${counted(objects, "object")} and ${counted(attributes, "attribute")}.`;
    fill(this.#table, quiet(size), columns.length > 0 && sheet, notes(remarks));
    sheet.scrollTop = scrolled;
    [...table.querySelectorAll("select")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  #row({ name, role, description, samples }) {
    const shown = role ?? this.#roles.get(name);
    const change = ({ target: { value } }) => {
      // Only one column can name the objects, or be the label.
      for (const [other, own] of this.#roles)
        if (own === value && ["id", "label"].includes(value)) this.#roles.delete(other);
      this.#roles.set(name, value);
      this.changed();
    };
    const choice = element(
      "select",
      { "aria-label": `Read ${name} as`, change },
      !shown && option("", "find out"),
      Object.entries(ROLES).map(([key, text]) => option(key, text, shown)),
    );
    const cells = [choice, description.replace(/^(categories|tags): /, ""), samples.join(" · ")].map((content) =>
      element("td", {}, content),
    );
    return element("tr", { class: role }, element("th", { scope: "row" }, name), cells);
  }
}

// How a table's columns were read, and the inputs that correct it. Together they make a recipe.
import { counted, element, fill, notes, quiet, select } from "../elements.js";
import { inPageWords, ROLES } from "../names.js";
import { at } from "../server.js";

export class Columns {
  view = element("div");
  #roles;
  #names = []; // of the columns that can have one
  #told = [];
  #sender;
  #changed;

  /** All forms for one file share the `roles` that the user chose, so that a private column stays left out. */
  constructor({ sender, roles }, changed) {
    [this.#sender, this.#roles, this.#changed] = [sender, roles, changed];
  }

  get recipe() {
    const chosen = [...this.#roles].filter(([name]) => this.#names.includes(name));
    const having = (...roles) => chosen.filter(([, role]) => roles.includes(role));
    const typed = having("category", "number", "cross", "date", "tags", "path", "text");
    const types = typed.map(([name, type]) => [name, { type }]);
    const [id, label] = ["id", "label"].map((role) => having(role)[0]?.[0]);
    return { id, label, ignore: having("ignored").map(([name]) => name), columns: Object.fromEntries(types) };
  }

  /** The reading, if the file can be read so. `names` are the columns that it has under its present layout. */
  async read(names, filedIn) {
    this.#names = names.filter((name) => name !== filedIn);
    const parameters = { recipe: JSON.stringify(this.recipe), filed_in: filedIn };
    const reading = await this.#sender.look(at("readings"), parameters, "Reading the columns", this.#changed);
    if (!reading) return null;
    this.#show(reading);
    this.#told = reading.notes;
    if (!reading.problem) return reading;
    this.#sender.refuse(new Error(inPageWords(reading.problem, reading.options)));
    return null;
  }

  /** An answer without the notes on how the table was read. Those that are set in two columns say the same. */
  news(answer) {
    return { ...answer, notes: answer.notes.filter((note) => !/\S {2}/.test(note) && !this.#told.includes(note)) };
  }

  #show({ objects, attributes, columns, notes: remarks }) {
    const focused = this.view.querySelector(":focus")?.ariaLabel;
    const scrolled = this.view.querySelector(".sheet")?.scrollTop;
    const head = element(
      "tr",
      {},
      ["Column", "Read as", "What it holds", "In the file"].map((text) => element("th", {}, text)),
    );
    const body = element(
      "tbody",
      {},
      columns.map((each) => this.#row(each)),
    );
    const sheet = element(
      "div",
      { class: "sheet" },
      element("table", { class: "columns" }, element("thead", {}, head), body),
    );
    const size =
      attributes == null
        ? `${counted(objects, "row")} and ${counted(columns.length, "column")}. Correct any column that was misread.`
        : `${counted(objects, "object")} and ${counted(attributes, "attribute")}.`;
    fill(this.view, element("h3", {}, "How it was read"), quiet(size), columns.length > 0 && sheet, notes(remarks));
    sheet.scrollTop = scrolled;
    [...body.querySelectorAll("select")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  #row({ name, role, description, samples }) {
    const shown = role ?? this.#roles.get(name);
    const change = ({ target: { value } }) => {
      // Only one column can name the objects, or be the label.
      for (const [other, own] of this.#roles)
        if (own === value && ["id", "label"].includes(value)) this.#roles.delete(other);
      this.#roles.set(name, value);
      this.#changed();
    };
    const roles = [...(shown ? [] : [["", "find out"]]), ...Object.entries(ROLES)];
    const choice =
      role === "filed" ? "their concepts" : select(roles, shown, { "aria-label": `Read ${name} as`, change });
    const cells = [choice, description.replace(/^(categories|tags): /, ""), samples.join(" · ")];
    return element(
      "tr",
      { class: role },
      element("th", { scope: "row" }, name),
      cells.map((content) => element("td", {}, content)),
    );
  }
}

// A choice of stored concepts or objects, which are found by typing.
import { button, element, field, fill, number, quiet } from "../elements.js";
import { found } from "../search.js";
import { turns } from "../server.js";

const choiceOf = ({ kind, name, concept }) => ({ id: kind === "concept" ? concept.id : name, label: name });

export class Picker {
  #chosen = element("ul", { class: "chips chosen" });
  #offers = element("div", { class: "offers" });
  #takeTurn = turns();
  #options;

  /** `value` lists the chosen ones, each with an `id` and a `label`. Those with an id in `except` are not offered. */
  constructor(label, reference, { kind = "concept", chosen = [], except = [], single = false } = {}) {
    this.#options = { reference, kind, except, single };
    this.input = element("input", {
      placeholder: `Type to find ${kind === "concept" ? "a concept" : "an object"}`,
      autocomplete: "off",
      maxlength: 200,
      input: (event) => this.#type(event),
      keydown: (event) => this.#press(event),
    });
    this.#offers.addEventListener("keydown", (event) => this.#press(event));
    this.view = field(label, this.input, this.#offers);
    this.input.before(this.#chosen);
    this.#show(chosen);
  }

  get ids() {
    return this.value.map(({ id }) => id);
  }

  #show(value) {
    this.value = value;
    const chip = (choice) =>
      element(
        "li",
        {},
        choice.label,
        button("×", () => this.#change(value.filter((other) => other !== choice)), {
          "aria-label": `Remove ${choice.label}`,
        }),
      );
    fill(this.#chosen, value.map(chip));
  }

  #change(value) {
    this.#takeTurn();
    this.#show(value);
    fill(this.#offers);
    this.input.value = "";
    this.input.setCustomValidity("");
    this.input.focus();
    this.view.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #type(event) {
    event.stopPropagation();
    // A name that is only typed would otherwise be passed over.
    this.input.setCustomValidity(this.input.value.trim() && "Choose one from the list, or empty this field.");
    return this.#offer();
  }

  async #offer() {
    const { reference, kind, except, single } = this.#options;
    const [isLatest, text] = [this.#takeTurn(), this.input.value.trim()];
    const { hits, leftOut } = text ? await found(reference, { text, kind }) : { hits: [] };
    const offer = (hit) =>
      button([hit.name, element("span", { class: "quiet" }, hit.under && ` in ${hit.under}`)], () =>
        this.#change([...(single ? [] : this.value), choiceOf(hit)]),
      );
    const free = hits.filter((hit) => ![...except, ...this.ids].includes(choiceOf(hit).id));
    const rest = leftOut > 0 ? `and ${number(leftOut)} more` : text && !free.length && "None is called that.";
    if (isLatest()) fill(this.#offers, free.map(offer), rest && quiet(rest));
  }

  async #press(event) {
    const stops = [this.input, ...this.#offers.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const takesFirst = event.key === "Enter" && event.target === this.input && this.input.value.trim();
    if (step || takesFirst) event.preventDefault();
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    if (!takesFirst) return;
    await this.#offer();
    this.#offers.querySelector("button")?.click();
  }
}

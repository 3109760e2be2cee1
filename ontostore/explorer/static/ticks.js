// A choice of several names.
import { button, element, fill, number, quiet } from "./elements.js";
import { turns } from "./server.js";

export class Ticks {
  #boxes = element("div", { class: "ticks" });
  #offers = element("div", { class: "ticks" });
  #takeTurn = turns();
  #choices;
  #typed;

  /** `other` labels a box for a name that is not listed. `find(text)`, if given, offers stored names for that box. */
  constructor(legend, choices, { other, find } = {}) {
    this.#choices = choices;
    this.#typed = element("input", {
      type: "search",
      placeholder: other,
      "aria-label": other,
      input: () => find && this.#offer(find),
      keydown: (event) => this.#press(event),
    });
    this.value = [];
    this.view = element(
      "fieldset",
      {},
      element("legend", {}, legend),
      this.#boxes,
      other && [this.#typed, this.#offers],
    );
  }

  get #ticked() {
    return [...this.#boxes.querySelectorAll(":checked")].map((box) => box.value);
  }

  /** A name that is typed counts, though it has no tick yet. */
  get value() {
    return [...new Set([...this.#ticked, this.#typed.value.trim()])].filter(Boolean);
  }

  set value(names) {
    const tick = (name) =>
      element(
        "label",
        { class: "tick" },
        element("input", { type: "checkbox", value: name, checked: names.includes(name) }),
        name,
      );
    fill(this.#boxes, [...names.filter((name) => !this.#choices.includes(name)), ...this.#choices].map(tick));
    this.#typed.value = "";
    this.#takeTurn();
    fill(this.#offers);
  }

  #add(name) {
    this.value = [...new Set([...this.#ticked, name])];
    this.#typed.focus();
    this.view.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #press(event) {
    if (event.key !== "Enter" || !this.#typed.value.trim()) return;
    event.preventDefault();
    this.#add(this.#typed.value.trim());
  }

  async #offer(find) {
    const [isLatest, text] = [this.#takeTurn(), this.#typed.value.trim()];
    const { hits, leftOut } = text ? await find(text) : { hits: [] };
    const offers = hits.map(({ name }) => button(name, () => this.#add(name)));
    if (isLatest()) fill(this.#offers, offers, leftOut > 0 && quiet(`and ${number(leftOut)} more`));
  }
}

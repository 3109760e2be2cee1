// Inputs that know which stored text they would replace, and offer a choice if someone has changed that.
import { button, element, fill } from "../elements.js";

export const same = (one, two) => JSON.stringify(one) === JSON.stringify(two);

/** What someone else has saved in the place of what is being edited, and the choice between the two. */
export function conflict(theirs, choices) {
  const choice = ([text, take]) =>
    button(text, () => {
      take();
      view.dispatchEvent(new Event("input", { bubbles: true }));
      view.closest("form").querySelector(".primary").focus();
      view.remove();
    });
  const said = theirs ? `Someone else has saved: ${theirs}` : "Someone else has taken this away.";
  const view = element("div", { class: "conflict" }, element("p", {}, said), Object.entries(choices).map(choice));
  return view;
}

/** An input with one text or, if it `isList`, one to a line. `seen` are the stored ones that the user knows of. */
export class Cell {
  #conflict = element("div");

  constructor(input, seen, isList = false) {
    Object.assign(this, { input, seen, isList });
    this.view = [this.input, this.#conflict];
    this.show(seen);
  }

  get texts() {
    const parts = this.isList ? this.input.value.split("\n") : [this.input.value];
    return parts.map((text) => text.trim()).filter(Boolean);
  }

  get isChanged() {
    return !same(this.texts, this.shown);
  }

  show(texts) {
    this.input.value = texts.join("\n");
    this.shown = this.texts;
  }

  /** A list needs no choice, as the server joins the changes of both sides. */
  compare(theirs) {
    if (this.isList || !this.isChanged || same(theirs, this.seen) || same(theirs, this.texts)) return;
    const keepMine = () => Object.assign(this, { seen: theirs, shown: theirs });
    const takeTheirs = () => keepMine().show(theirs);
    fill(this.#conflict, conflict(theirs[0], { "Keep mine": keepMine, "Take theirs": takeTheirs }));
    this.#conflict.scrollIntoView({ block: "nearest" });
  }
}

// The suggestions that a curator has accepted or refused. They are gathered, and saved as one change.
import { button, counted, element, fill, problem } from "../elements.js";
import { ontologyPath } from "../server.js";
import { forget, keep } from "./drafts.js";
import { write } from "./writing.js";

export class Decisions {
  #made = new Map(); // by object and concept
  #watchers = new Map();
  #failure = element("div");
  #explorer;
  #name;
  #draft;

  constructor(explorer) {
    const { name } = explorer.shown.overview;
    [this.#explorer, this.#name] = [explorer, name];
    this.view = element("div", { class: "saving", hidden: true });
    this.#draft = {
      title: `decisions in the review of ${name}`,
      view: this.view,
      hasWork: () => this.#made.size > 0,
      resume: () => explorer.visit(name, { tab: "review" }),
      discard: () => this.#clear(),
    };
  }

  /** `leaves` are the ids of the concepts that the object is taken out of if it is accepted. Null undecides. */
  set(object, concept, isAccepted, leaves = []) {
    const key = JSON.stringify([object, concept.id]);
    if (isAccepted === null) this.#made.delete(key);
    else this.#made.set(key, { object, concept, isAccepted, leaves });
    this.#watchers.get(key)?.();
    this.#show();
  }

  of(object) {
    return [...this.#made.values()].filter((each) => each.object === object);
  }

  /** The two buttons for one suggestion. Pressing one again takes the decision back, but a double click does not. */
  buttons(object, concept, leaves) {
    const key = JSON.stringify([object, concept.id]);
    const now = () => this.#made.get(key)?.isAccepted;
    const pair = Object.entries({ Accept: true, Refuse: false }).map(([verb, way]) =>
      button(
        verb,
        ({ detail: clicks }) => this.set(object, concept, now() === way && clicks < 2 ? null : way, leaves),
        {
          class: verb.toLowerCase(),
          "aria-label": `${verb} ${concept.label} for ${object}`,
        },
      ),
    );
    const show = () => {
      for (const [place, each] of pair.entries()) each.ariaPressed = String(now() === (place === 0));
    };
    this.#watchers.set(key, show);
    show();
    return element("div", { class: "switch" }, pair);
  }

  #show() {
    const count = this.#made.size;
    const save = () => this.#save().catch((error) => fill(this.#failure, problem(error)));
    const actions = [
      button(`Save ${counted(count, "decision")}`, save, { class: "primary" }),
      button("Discard", () => this.#clear()),
    ];
    fill(this.view, fill(this.#failure), element("div", { class: "actions" }, actions)).hidden = count === 0;
    (count > 0 ? keep : forget)(this.#draft);
  }

  #clear(keys = [...this.#made.keys()]) {
    for (const key of keys) {
      this.#made.delete(key);
      this.#watchers.get(key)?.();
    }
    this.#show();
  }

  async #save() {
    const sent = new Map(this.#made);
    const filings = new Map();
    for (const { object, concept, isAccepted, leaves } of sent.values()) {
      const left = Object.fromEntries(isAccepted ? leaves.map((id) => [id, false]) : []);
      filings.set(object, { ...left, ...filings.get(object), [concept.id]: isAccepted });
    }
    const done = `${counted(sent.size, "decision")} from the review`;
    const answer = await write(
      "PATCH",
      `${ontologyPath(this.#name)}/filings`,
      { message: done },
      Object.fromEntries(filings),
    );
    this.#clear(sent.keys());
    await this.#explorer.saved(answer, `Saved ${done} in version ${answer.version}.`, { tab: "review" });
  }
}

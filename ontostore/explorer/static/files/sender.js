// The foot of a file's form: its button, and the progress or the failure of its one request at a time.
import { upload } from "../edit/writing.js";
import { button, element, fill, problem, quiet } from "../elements.js";
import { INPUTS } from "../names.js";
import { signals } from "../server.js";
import { progress } from "../status.js";

export class Sender {
  #status = element("div", { "aria-live": "polite" });
  #button = element("button", { class: "primary", disabled: true }, "Save");
  #wasRefused = false; // on saving
  #file;
  #layout;

  constructor(file, layout) {
    [this.#file, this.#layout] = [file, layout];
    this.stop = signals();
    this.view = element("div", { class: "saving" }, this.#status, element("div", { class: "actions" }, this.#button));
  }

  get isReady() {
    return !this.#button.disabled;
  }

  /** The button is off from the start of each look at the file, until this says that the file can be saved. */
  allow() {
    this.#button.disabled = false;
  }

  clear() {
    this.stop();
    fill(this.#status);
  }

  /** What was refused may be tried again now. A warning about one name or choice must not be confirmed for another. */
  edited() {
    if (this.#wasRefused) this.allow();
    if (this.isReady) fill(this.#status);
  }

  rename(verb) {
    fill(this.#button, verb);
  }

  refuse(error, wayOn) {
    fill(this.#status, problem(error, wayOn));
    if (!this.isReady) this.#layout.unfold(error.message, !this.#wasRefused);
  }

  /** Ask about the file, and store nothing. `again(parameters)` repeats whatever led to this request. */
  look(path, parameters, step, again) {
    return this.#send(path, parameters, step, again, false);
  }

  save(path, parameters, step, again) {
    return this.#send(path, parameters, step, again, true);
  }

  /** The answer, or null once a failure has been shown or the request has been abandoned. */
  async #send(path, parameters, step, again, stores) {
    const signal = this.stop();
    this.#wasRefused = false;
    const tryAgain = !stores && button("Try again", () => again());
    const { view, update } = progress(step, () => {
      this.stop();
      fill(this.#status, quiet("Stopped. ", tryAgain));
      this.#button.disabled = !stores;
    });
    fill(this.#status, view);
    this.#button.disabled = true;
    const options = { stores, signal, onProgress: update };
    const answer = await upload(path, { ...this.#layout.values, ...parameters }, this.#file, options).catch(
      (error) => error,
    );
    if (signal.aborted) return null;
    if (!(answer instanceof Error)) {
      fill(this.#status);
      return answer;
    }
    this.#wasRefused = stores && [400, 404, 413].includes(answer.status);
    this.#button.disabled = !stores || this.#wasRefused;
    this.refuse(
      answer,
      answer.needsYes ? button(INPUTS.yes, () => again({ yes: true })) : answer.status === 503 && tryAgain,
    );
    return null;
  }
}

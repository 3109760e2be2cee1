// The two lines that speak for the whole page: what went wrong, and what is being done or has been.
import { button, byId, element, fill, number, withCode } from "./elements.js";

export function report(...messages) {
  fill(byId("problem"), messages.length > 0 && withCode(messages.join(" "))).hidden = messages.length === 0;
}

export function announce(...children) {
  const close = children.length > 0 && button("×", () => announce(), { "aria-label": "Dismiss" });
  fill(byId("status"), close && [element("div", {}, children), close]).hidden = !close;
}

/** A bar with a line of text. `update` takes the server's lines of progress. */
export function progress(step, cancel) {
  const [bar, text] = [element("progress", { "aria-label": "Progress" }), element("span", {}, `${step} …`)];
  return {
    view: element("div", { class: "working" }, bar, text, cancel && button("Stop", cancel)),
    update({ step, done, total }) {
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
      fill(text, done == null ? `${step} …` : `${step}: ${number(done)}${total ? ` of ${number(total)}` : ""}`);
    },
  };
}

// A notice covers part of the page, so it goes once the user turns to something else. Work in progress stays.
document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("#status, #tree") && !byId("status").querySelector("progress")) announce();
});

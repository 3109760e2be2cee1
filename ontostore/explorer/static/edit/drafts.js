// Work that is begun and not saved. It lasts while the user looks at other things, and a banner leads back to it.
import { button, byId, element, fill } from "../elements.js";

const drafts = new Set();

/** A draft has a `title`, a `view`, and the functions `hasWork`, `resume` and `discard`. */
export const keep = (draft) => drafts.add(draft);

export function forget(draft) {
  drafts.delete(draft);
  showDrafts();
}

/** The last one that was begun for an `owner`. */
export const draftOf = (owner) => [...drafts].findLast((draft) => draft.owner === owner);

export function showDrafts() {
  for (const draft of drafts) if (!draft.view.isConnected && !draft.hasWork()) drafts.delete(draft);
  const unseen = [...drafts].filter((draft) => draft.hasWork() && !draft.view.checkVisibility());
  const line = ({ title, resume, discard }) =>
    element(
      "p",
      {},
      element("span", {}, `Not saved yet: ${title}`),
      button("Return to it", resume),
      button("Discard it", discard),
    );
  fill(byId("unsaved"), unseen.map(line)).hidden = unseen.length === 0;
}

addEventListener("beforeunload", (event) => [...drafts].some((draft) => draft.hasWork()) && event.preventDefault());

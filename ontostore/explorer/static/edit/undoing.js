// The dialogs that take back one change, or go back to a whole version. Each first says what would be lost.
import { changeLists } from "../changes.js";
import { differences } from "../compare.js";
import { notes, quiet } from "../elements.js";
import { ontologyPath } from "../server.js";
import { showDialog } from "./editor.js";
import { write } from "./writing.js";

export async function undo(explorer, number) {
  const path = `${ontologyPath(explorer.shown.overview.name)}/undo`;
  const send = (parameters) => write("POST", path, { number, ...parameters });
  const { notes: remarks, changes } = await send({ dry_run: true });
  showDialog(explorer, {
    title: `Undo change ${number}?`,
    verb: "Undo it",
    view: [
      quiet("Later work stays as it is. This is what would change:"),
      notes(remarks),
      changes && changeLists(changes),
    ],
    async save(parameters) {
      const { tab, id } = explorer.shown.place;
      const isGone = changes?.page.removed.some((concept) => concept.id === id);
      return [await send(parameters), `Undid change ${number}.`, { tab, id: isGone ? null : id }];
    },
  });
}

export async function revert(explorer) {
  const { reference, version, versions, last_change: after } = explorer.shown.overview;
  const send = (parameters) => write("POST", `${ontologyPath(reference)}/revert`, { after, ...parameters });
  const { notes: losses } = await send({ dry_run: true });
  showDialog(explorer, {
    title: `Go back to version ${version}?`,
    verb: "Go back",
    view: [quiet("This makes a new version that equals it, and keeps the ones between."), notes(losses)],
    // Ontologies of different kinds cannot be compared.
    preview: () => differences(reference, versions.at(-1)).then(changeLists, () => null),
    async save(parameters) {
      const answer = await send({ message: `Went back to version ${version}`, ...parameters });
      return [
        { ...answer, notes: [] },
        `Version ${answer.version} is the same as version ${version}. The ones between are kept.`,
      ];
    },
  });
}

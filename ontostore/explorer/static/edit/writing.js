// Requests that only `serve --edit` takes.
import { inPageWords } from "../names.js";
import { awaitWork, request, withQuery } from "../server.js";
import { signed } from "./author.js";

const worded = (answer) => ({ ...answer, notes: answer.notes?.map((note) => inPageWords(note, answer.options)) });

export async function write(method, path, parameters, body, signal) {
  const address = withQuery(path, await signed(parameters));
  return worded(await (await request(address, { method, signal, body: body && JSON.stringify(body) })).json());
}

/** `stores` says whether the answer is more than a look at the file. */
export async function upload(path, parameters, file, { stores, signal, onProgress }) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} has changed or moved since it was chosen. Choose it again.`);
    });
  const address = withQuery(path, { ...(stores ? await signed(parameters) : parameters), filename: file.name });
  return worded(await awaitWork(address, { method: "POST", body: file, signal }, onProgress));
}

// Requests that only `serve --edit` takes.
import { signed } from "./author.js";
import { lastLine, request } from "./server.js";

export async function write(method, address, body, signal) {
  return (await request(await signed(address), { method, signal, body: body && JSON.stringify(body) })).json();
}

export async function upload(address, file, signal, onProgress) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} has changed or moved since it was chosen. Choose it again.`);
    });
  const response = await request(await signed(address), {
    method: "POST",
    body: file,
    signal,
    headers: { Accept: "application/x-ndjson" },
  });
  return lastLine(response, onProgress);
}

// Calls to the server. Every address is relative, so the page works under any path of a proxy.

import { askForToken, token } from "./sign-in.js";

export class ApiError extends Error {
  // A `status` of 0 means that no answer came. `place` says which value of a correction is wrong.
  // `replacedBy` has the ids of the documents that have the pages of one that was cut again.
  constructor(status, message, { retryAfter, place, replacedBy } = {}) {
    super(message);
    Object.assign(this, { status, retryAfter, place, replacedBy });
  }
}

// `fetch` cannot tell an upload's progress.
function exchange(method, path, sentToken, { body, headers = {}, seconds, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, `v1/${path}`);
    request.responseType = "blob";
    request.timeout = 1000 * (seconds ?? 0);
    if (sentToken) request.setRequestHeader("Authorization", `Bearer ${sentToken}`);
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new ApiError(0, "The server cannot be reached."));
    request.ontimeout = () => reject(new ApiError(0, "The server does not answer."));
    request.send(body);
  });
}

export async function call(method, path, options = {}) {
  for (;;) {
    const sentToken = token();
    const answer = await exchange(method, path, sentToken, options);
    if (answer.status < 400) return answer;
    if (answer.status === 401) {
      await askForToken(sentToken);
      continue;
    }
    const said = await parsed(answer).catch(() => null);
    // A proxy refuses a large file with a page of its own.
    const message = said?.error ?? (answer.status === 413 ? "It is too large for the server." : `The server answered ${answer.status}.`);
    throw new ApiError(answer.status, message, { retryAfter: Number(answer.getResponseHeader("Retry-After")), place: said?.place, replacedBy: said?.replaced_by });
  }
}

export const parsed = async (answer) => JSON.parse((await answer.response.text()) || "null");

// Call a route of the store.
export async function json(method, path, body, seconds = 30) {
  return parsed(await call(method, `documents${path}`, { body: body && JSON.stringify(body), seconds }));
}

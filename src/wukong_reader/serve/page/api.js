// Calls to the server. A token is asked for when the server wants one, and is kept until the tab closes.

import { byId } from "./dom.js";

export class ApiError extends Error {
  constructor(status, message, retryAfter) {
    super(message);
    Object.assign(this, { status, retryAfter });
  }
}

let asking = null;

function askForToken(sent) {
  if (sent !== sessionStorage.getItem("token")) return null; // Another request has asked meanwhile.
  asking ??= new Promise((resolve) => {
    byId("sign-in-note").textContent = sent ? "That token was wrong." : "Ask whoever runs the server for it.";
    byId("sign-in").onclose = () => {
      sessionStorage.setItem("token", byId("token").value.replace(/[^!-~]/g, ""));
      byId("token").value = "";
      asking = null;
      resolve();
    };
    byId("sign-in").showModal();
  });
  return asking;
}

// `fetch` cannot tell an upload's progress.
function exchange(method, path, token, { body, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, `v1/documents${path}`);
    request.responseType = "blob";
    if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new ApiError(0, "The server cannot be reached."));
    request.send(body);
  });
}

export async function blob(method, path, options = {}) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const answer = await exchange(method, path, token, options);
    if (answer.status < 400) return answer;
    if (answer.status === 401) {
      await askForToken(token);
      continue;
    }
    const said = await answer.response.text().then(JSON.parse).catch(() => ({}));
    throw new ApiError(answer.status, said.error ?? `The server answered ${answer.status}.`, Number(answer.getResponseHeader("Retry-After")));
  }
}

export async function json(method, path, body) {
  const answer = await blob(method, path, { body: body && JSON.stringify(body) });
  return JSON.parse((await answer.response.text()) || "null");
}

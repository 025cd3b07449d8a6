// Requests to the server.

import { $ } from "./dom.js";

async function post(path, body, accept, signal) {
  const headers = { "Content-Type": "application/json", Accept: accept };
  if ($("token").value) headers.Authorization = `Bearer ${$("token").value.trim()}`;
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (response.status === 401) {
    $("locked").hidden = false;
    $("token").focus();
    throw new Error("this server needs its token: type it above, and try again");
  }
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export const ask = async (path, body, signal) => (await post(path, body, "application/json", signal)).json();

// Returns the story, and shows `watch` each line before it.
export async function write(path, body, signal, watch) {
  const response = await post(path, body, "application/x-ndjson", signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.detail) throw new Error(line.detail);
      if (line.story) return line.story;
      watch(line);
    }
  }
  throw new Error("the server stopped before the story ended");
}

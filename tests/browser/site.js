// Where the built site and the command are, and a static server.

import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

export const ROOT = path.join(import.meta.dirname, "../..");
export const DIST = path.join(ROOT, "dist");
export const COMMAND = process.env.PHISCOPE ?? path.join(ROOT, "target/release/phiscope");

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves `folder` on a free port, and `extra` ({ path: { body, headers } }) before it. */
export async function serve(folder, extra = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = decodeURIComponent(pathname).replace(/\/$/, "/index.html");
    const file = path.join(folder, name);
    const body = extra[name]?.body ?? (statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : null);
    const headers = { "content-type": TYPES[path.extname(name)] ?? "text/plain", "access-control-allow-origin": "*" };
    response.writeHead(body === null ? 404 : 200, { ...headers, ...extra[name]?.headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/`;
}

// A first visit: what the page downloads, and the wait for its first picture on a slow link with nothing cached.

import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { launch } from "../tests/browser/harness.js";
import { DIST, serve } from "../tests/browser/site.js";
import { quantile, report, sum } from "./support.js";

const LINK = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
const VISITS = 9;

/** Runs in the page. Resolves, after the frame that first has a block, with the time since the visit began. */
function firstPicture() {
  return new Promise(function look(done) {
    const isDrawn = document.querySelector("phi-scope")?.shadowRoot?.querySelector("[data-block]");
    requestAnimationFrame(() => (isDrawn ? done(performance.now()) : look(done)));
  });
}

/** Gives a function that visits a built site, served gzipped as static hosts do, in a browser that has never seen it. */
export async function visitor(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const zipped = (name) => ({
    body: gzipSync(readFileSync(path.join(folder, name))),
    headers: { "content-encoding": "gzip" },
  });
  const served = Object.fromEntries(files.map(({ name }) => [`/${name}`, zipped(name)]));
  const address = `${await serve(folder, served)}index.html`;
  return async () => {
    const browser = await launch();
    try {
      const [page, loaded] = [await browser.newPage({ viewport: { width: 1500, height: 900 } }), new Set()];
      page.on("response", (response) => loaded.add(served[new URL(response.url()).pathname]));
      await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", LINK);
      await page.goto(address, { waitUntil: "commit" });
      return { wait: await page.evaluate(firstPicture), bytes: sum([...loaded].map((it) => it?.body.length ?? 0)) };
    } finally {
      await browser.close();
    }
  };
}

async function loading() {
  const [visit, visits] = [await visitor(DIST), []];
  while (visits.length < VISITS) visits.push(await visit());
  report("all that the page downloads, gzipped", visits[0].bytes / 1000, "KB", { limit: 1200 });
  const wait = quantile(
    visits.map((it) => it.wait),
    0.5,
  );
  report("the first picture, at 10 Mbit/s and 40 ms", wait, "ms", { limit: 2000, detail: `median of ${VISITS}` });
}

export const sections = { loading };

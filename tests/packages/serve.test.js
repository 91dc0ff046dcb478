// `make serve`, with the site already built.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { DIST, ROOT, serve } from "../browser/site.js";

const SERVE = ["--silent", "--assume-old=dist", "serve"];

const STOPS = {
  "Ctrl-C": (make) => process.kill(-make.pid, "SIGINT"),
  "a signal to make alone": (make) => make.kill("SIGTERM"),
};

for (const [name, stop] of Object.entries(STOPS)) {
  test(`it serves with no terminal, prints its address and ends on ${name}`, { timeout: 60_000 }, async () => {
    const make = spawn("make", [...SERVE, "PORT=0"], { cwd: ROOT, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const closed = once(make, "close");
    const [line] = await once(createInterface(make.stdout), "line");
    const [address] = /http:\S+/.exec(line);
    try {
      assert.match(await (await fetch(address)).text(), /<phi-scope page>/);
      assert.equal((await fetch(`${address}phiscope.wasm.lzma`, { method: "HEAD" })).status, 200);
    } finally {
      stop(make);
    }
    // The pipes close only when every process that has them is gone.
    make.stderr.resume();
    await closed;
    await assert.rejects(fetch(address));
  });
}

test("a port that is taken gets advice", async () => {
  const { port } = new URL(await serve(DIST));
  const { status, stderr } = spawnSync("make", [...SERVE, `PORT=${port}`], { cwd: ROOT, encoding: "utf8" });
  assert.notEqual(status, 0);
  assert.match(stderr, /make serve PORT=/);
});

// Watches the built page from outside: its messages to and from the worker, its frames, tasks and memory.
// The page holds no code for being measured.

import { see } from "../tests/browser/driving.js";
import { launch } from "../tests/browser/harness.js";
import { DIST, serve } from "../tests/browser/site.js";

/** Runs in the page and in its worker. */
function watchWasm() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const instance = await instantiate(...given);
    globalThis.wasmBytes = () => instance.exports.memory.buffer.byteLength;
    return instance;
  };
}

/** Runs in the worker. `worked` is the time from each request to the end of its answer, in all. */
function watchWorker() {
  const [post, asked] = [postMessage, { at: 0 }];
  globalThis.worked = 0;
  addEventListener("message", () => (asked.at = performance.now()));
  globalThis.postMessage = (reply, ...rest) => {
    if (reply.isLast) globalThis.worked += performance.now() - asked.at;
    post(reply, ...rest);
  };
}

/** Runs in the page. `probe` has the time of the last event of each kind. */
function watchPage(workerPreamble) {
  const probe = (globalThis.probe = { pending: 0 });
  const afterFrame = () =>
    new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done, { priority: "user-blocking" })));
  const stamp = (name) => () => (probe[name] = performance.now());
  addEventListener("keydown", (event) => (probe.key = event.timeStamp), true);
  addEventListener("phiscope-verdict", () => {
    stamp("verdict")();
    afterFrame().then(stamp("verdictDrawn"));
  });
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    root.addEventListener("change", stamp("chosen"), true);
    return root;
  };
  // The worker's script is a blob.
  globalThis.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === "text/javascript" ? [workerPreamble, ...parts] : parts, options);
    }
  };
  globalThis.Worker = class extends Worker {
    constructor(url, options) {
      super(url, options);
      this.addEventListener("message", ({ data }) => {
        if (!data.isLast) return;
        probe.pending--;
        probe.drawing = afterFrame().then(stamp("drawn"));
      });
    }

    postMessage(request, transfer) {
      if (request.actions) probe.pending++;
      super.postMessage(request, transfer);
    }
  };
  globalThis.rested = async () => {
    do await afterFrame();
    while (probe.pending > 0);
    await probe.drawing;
    return { ...probe, drawing: undefined };
  };
}

/** Gives `body` the site in a new browser, with the first example drawn. */
export async function withPage(body, site = DIST) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
    await page.addInitScript(watchWasm);
    await page.addInitScript(watchPage, `(${watchWasm})();(${watchWorker})();`);
    page.on("pageerror", (error) => console.error(error));
    await page.goto(await serve(site));
    await see(page, "[data-verdict=pass]");
    await rested(page);
    return await body(page);
  } finally {
    await browser.close();
  }
}

/** Waits until the worker has answered everything and the answer is drawn, and gives the probe's times. */
export const rested = (page) => page.evaluate(() => globalThis.rested());

/** The milliseconds that the worker has worked since this was last asked. */
export const worked = (page) => page.workers()[0].evaluate(() => [globalThis.worked, (globalThis.worked = 0)][0]);

/** The milliseconds of each of the main thread's tasks during `act`, by Chromium's own trace. */
export async function tasksDuring(page, act) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.evaluate(() => void performance.mark("main-thread"));
  await act();
  await rested(page);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find((event) => event.name === "main-thread");
  const tasks = traceEvents.filter((it) => it.name === "RunTask" && it.pid === pid && it.tid === tid && it.dur);
  return tasks.map((task) => task.dur / 1000);
}

/** The milliseconds from each frame to the next during `act`. */
export async function framesDuring(page, act) {
  const times = await page.evaluateHandle(() => {
    const times = [];
    const note = (time) => Object.isFrozen(times) || (times.push(time), requestAnimationFrame(note));
    requestAnimationFrame(note);
    return times;
  });
  await act();
  return times.evaluate((all) =>
    Object.freeze(all)
      .slice(1)
      .map((time, at) => time - all[at]),
  );
}

/** In megabytes, after a garbage collection. */
export async function memoryOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  const wasm = async (scope) => (await scope.evaluate(() => globalThis.wasmBytes())) / 1e6;
  return {
    "the page's JavaScript heap": usedSize / 1e6,
    "the page's DOM heap": embedderHeapUsedSize / 1e6,
    "the page's wasm memory": await wasm(page),
    "the worker's wasm memory": await wasm(page.workers()[0]),
  };
}

// As much of WebDriver as these tests need. Playwright drives only its own builds of Firefox and
// WebKit, and these tests are of the builds that people have.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = 60_000;
const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";

export const KEYS = {
  end: "\ue010",
  enter: "\ue007",
  backspace: "\ue003",
  escape: "\ue00c",
  home: "\ue011",
  left: "\ue012",
  right: "\ue014",
  shift: "\ue008",
  control: "\ue009",
};

/** Calls `attempt` until it stops throwing. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

async function request(method, url, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url}: ${value.error}: ${value.message}`);
  return value;
}

/** Runs in the browser: the elements of the page's view that match `selector` and hold `text`. */
function matching(selector, text) {
  const root = document.querySelector("phi-scope").shadowRoot;
  return [...root.querySelectorAll(selector)].filter((element) => element.textContent.includes(text));
}

export class Browser {
  /** Starts the driver `program` and its browser, and ends both after `test`. */
  static async start(test, program, capabilities) {
    const port = await freePort();
    const driver = spawn(program, [`--port=${port}`], { stdio: "ignore" });
    await once(driver, "spawn");
    const browser = new Browser();
    test.after(async () => {
      try {
        if (browser.session) await request("DELETE", browser.session);
      } finally {
        driver.kill();
      }
    });
    const address = `http://127.0.0.1:${port}`;
    await eventually(() => request("GET", `${address}/status`));
    const { sessionId } = await request("POST", `${address}/session`, { capabilities: { alwaysMatch: capabilities } });
    browser.session = `${address}/session/${sessionId}`;
    await browser.post("window/rect", { width: 1500, height: 950 });
    return browser;
  }

  post(command, body = {}) {
    return request("POST", `${this.session}/${command}`, body);
  }

  evaluate(script, ...args) {
    return this.post("execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  all(selector, text = "") {
    return this.evaluate(matching, selector, text);
  }

  /** Waits for the first element that matches. */
  see(selector, text = "") {
    return eventually(async () => {
      const [first] = await this.all(selector, text);
      if (!first) throw new Error(`the page has no ${selector} with the text "${text}"`);
      return first;
    });
  }

  /** The values of an attribute on all the elements that have it and match `filter`, sorted. */
  named(attribute, filter = "") {
    const script = `(selector, name) => (${matching})(selector, "").map((it) => it.getAttribute(name)).sort()`;
    return this.evaluate(script, `[${attribute}]${filter}`, attribute);
  }

  async open(...paths) {
    const input = await this.see("input[type=file]");
    await this.post(`element/${input[ELEMENT_KEY]}/value`, { text: paths.join("\n") });
  }

  async point(selector, text, ...then) {
    const middle = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    };
    const move = { type: "pointerMove", ...(await this.evaluate(middle, await this.see(selector, text))) };
    await this.post("actions", { actions: [{ type: "pointer", id: "mouse", actions: [move, ...then] }] });
  }

  click(selector, text) {
    return this.point(selector, text, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 });
  }

  type(text, before = [], after = []) {
    const keys = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    return this.post("actions", {
      actions: [{ type: "key", id: "keyboard", actions: [...before, ...keys, ...after] }],
    });
  }

  /** Types with a modifier held down. */
  hold(value, text) {
    return this.type(text, [{ type: "keyDown", value }], [{ type: "keyUp", value }]);
  }

  async screenshot() {
    return Buffer.from(await request("GET", `${this.session}/screenshot`), "base64");
  }
}

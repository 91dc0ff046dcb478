// What `<phi-scope>` takes from its author, and what it tells them.

import assert from "node:assert/strict";

import { ABS, embed, escaped, linesOf, set, snippets, started, visit } from "./embeds.js";
import { example, miss, pane, see } from "./driving.js";
import { browserTests } from "./harness.js";

const browserTest = browserTests();

const TWO_RUNS = `; RUN: opt %s | FileCheck %s
; RUN: opt %s | FileCheck %s --check-prefix=OTHER
; CHECK: phi
; OTHER: select
${ABS}define void @idle() {
only:
  ret void
}
`;

browserTest("the manual's first example shows its code and graph, compactly", async (page) => {
  await visit(page, snippets("Embedding")[0].text.replace("phiscope/", ""));
  const view = await started(page);
  await see(view, "[data-block=done][data-lit]");
  assert.deepEqual(await linesOf(view), ABS.split("\n"));
  const panes = await view.locator(".pane:visible").evaluateAll((all) => all.map((it) => it.dataset.pane));
  assert.deepEqual(panes, ["test", "graph"]);
  assert.equal(await view.locator("pre").isVisible(), false);
  const [box, last] = [await view.boundingBox(), await view.locator("[data-block=done]").boundingBox()];
  assert.ok(box.width === 700 && box.height < 400, JSON.stringify(box));
  assert.ok(last.y + last.height < box.y + box.height, "the whole graph is in view");
});

browserTest("children are read as their author means them", async (page) => {
  const cases = [
    ["<pre>\n\n\t\ta\n\n\t\t  b\n\t</pre>", ["a", "", "  b", ""]],
    ["\n    a\n      b\n", ["a", "  b", ""]],
    ["<pre><code>\n    a\n    b\n</code></pre>", ["a", "b", ""]],
    ["<pre><code>  a\n  b\n</code></pre>", ["  a", "  b", ""]],
    ['<pre><span class="linenos">1</span>a<br><b>b</b><button>Copy</button></pre>', ["a", "b", ""]],
    ['<script type="text/plain">\n  tensor<f32> &lt;\n</script>', ["tensor<f32> &lt;", ""]],
  ];
  await visit(page, cases.map(([html]) => `<phi-scope>${html}</phi-scope>`).join(""));
  for (const [index, [, lines]] of cases.entries()) assert.deepEqual(await linesOf(await started(page, index)), lines);
});

browserTest("a fetched file is matched on its bytes, and a new address is followed", async (page) => {
  await visit(page, '<phi-scope src="a%20test.ll" output-src="plain.out"></phi-scope>', {
    "/a test.ll": { body: `; CHECK: {{^}}define\r\n${ABS}` },
    "/plain.out": { body: ABS },
    "/utf16.out": { body: Buffer.from(`\ufeff${ABS}`, "utf16le") },
  });
  const view = await started(page);
  await see(view, "[data-verdict=pass]");
  await see(view, ".file-name", "a test.ll");
  await set(view, "output-src", "utf16.out");
  await set(view, "panes", "output");
  await see(view, "[data-verdict=fail]");
  assert.deepEqual(await linesOf(view, "output"), ABS.split("\n"));
});

browserTest("what cannot be opened is said in place, above the plain code, until it is mended", async (page) => {
  const cases = [
    [embed('src="missing.ll"', "fallback"), "missing.ll: the server gave status 404"],
    [embed('src="huge.ll"'), "larger than the limit of 64 MiB"],
    [embed('src="index.html"'), "it is a web page"],
    [embed('src="bitcode.bc"'), "bitcode"],
    [embed(""), "has no test"],
    [embed("", "a", "b", "c"), "two blocks of code at most"],
    ["<phi-scope><pre>tensor<f32></pre></phi-scope>", 'write its "<" as "&lt;"'],
    [embed('panes="test grpah"', ABS), "grpah is not one of the panes"],
    [embed('function="sab"', ABS), 'function="sab" names no function'],
  ];
  await visit(page, cases.map(([html]) => html).join(""), {
    "/abs.ll": { body: ABS },
    "/huge.ll": { body: Buffer.alloc(65 << 20, "x") },
    "/bitcode.bc": { body: Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]) },
  });
  const views = page.locator("phi-scope");
  for (const [index, [, message]] of cases.entries()) {
    await views.nth(index).scrollIntoViewIfNeeded();
    await see(views.nth(index), "[role=alert]", message);
  }
  assert.ok(await page.getByText("fallback").isVisible());
  await set(views.first(), "src", "abs.ll");
  await see(await started(page), "[data-block=flip]");
  await miss(views.first(), ".failure");
  await set(views.last(), "function", "abs");
  await miss(views.last(), ".notice");
});

browserTest("attributes and children are live, and events report the selection and the verdict", async (page) => {
  const listen = `<script>
    window.heard = [];
    for (const type of ["phiscope-select", "phiscope-verdict"]) addEventListener(type, (it) => heard.push(it.detail));
  </script>`;
  await visit(page, listen + embed('panes="test graph listing"', TWO_RUNS, ABS));
  const view = await started(page);
  const steps = [
    ["run", "2", "[data-verdict=fail]"],
    ["function", "idle", "[data-block=only]"],
    ["query", "ret", '[data-hit-count="2"]'],
    ["select", "%r flip", '[data-incoming="%r flip"][data-lit]'],
    ["compare", "actual", ".picture + .picture"],
    ["graph", "actual", ".segments :nth-last-child(1)[aria-pressed=true]"],
  ];
  for (const [name, value, sign] of steps) {
    await set(view, name, value);
    await see(view, sign);
    await set(view, name, null);
    await miss(view, sign);
  }
  await view.locator("[data-block=entry]").click({ position: { x: 90, y: 6 } });
  await see(view, "button", "Unpin");
  await view
    .locator("pre")
    .last()
    .evaluate((output) => output.remove());
  await miss(view, "[data-verdict]");
  assert.deepEqual(await page.evaluate(() => window.heard), [
    ...["pass", "fail", "pass"].map((verdict) => ({ verdict })),
    ...["%r flip", null, "entry", null].map((select) => ({ select })),
    { verdict: null },
  ]);

  await set(view, "height", "333");
  assert.equal((await view.boundingBox()).height, 333);
  await set(view, "panes", "problems");
  await pane(view, "problems").waitFor();
  assert.equal(await view.locator(".pane:visible").count(), 1);
});

browserTest("it is read-only unless it is editable, and an attribute undoes no edit", async (page) => {
  await visit(page, embed("", ABS));
  const view = await started(page);
  const type = async (text) => {
    await view.locator(".cm-content").first().press("Control+Home");
    await page.keyboard.type(text);
  };
  await type("; no");
  await set(view, "editable", "");
  await type("; yes\n");
  await set(view, "select", "flip");
  await see(view, "[data-block=flip][data-lit]");
  assert.deepEqual(await linesOf(view), `; yes\n${ABS}`.split("\n"));
});

browserTest("marks make views of code blocks, also in a page that is swapped in", async (page) => {
  const block = (name) => `<div class="highlight"><pre><code>${escaped(example(name))}</code></pre></div>`;
  const marked = `<!-- phi-scope select='head -> body' height=300 -->\n${block("rotate.ll")}
    <p>It becomes:</p><!-- phi-scope output -->${block("rotate.ll.out")}
    <!-- phi-scopes are fine -->${block("fill.ll")}
    <!-- phi-scope onclick="alert(1)" -->${block("fill.ll")}<!-- phi-scope output -->${block("fill.ll.out")}`;
  await visit(page, marked);
  for (const swap of [false, true]) {
    if (swap) await page.locator("main").evaluate((main, html) => (main.innerHTML = html), marked);
    const view = await started(page);
    await see(view, '[data-edge="head -> body"][data-lit]');
    await see(view, "[data-verdict=pass]");
    assert.equal(await page.locator("phi-scope").count(), 1);
    assert.equal(await page.locator("pre:visible").count(), 3);
    const [unknown, stray, ...others] = await page.locator("main > [role=alert]").allTextContents();
    assert.match(unknown, /no option "onclick"/);
    assert.match(stray, /needs a marked test/);
    assert.deepEqual(others, []);
  }
});

browserTest("text stays text, and goes to no server", async (page) => {
  const markup = "</script><img src=leak onerror=alert(1)>'&amp;\u0007";
  const code = `define void @"${markup}"() {\n"${markup}":\n  br label %"${markup}"\n}\n`;
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const quoted = (name, value) => `${name}="${escaped(value)}"`;
  const shown = [quoted("select", markup), quoted("function", markup), quoted("query", '"<img src"')].join(" ");
  const wrong = ["run", "function", "graph", "select", "height", "theme"].map((name) => quoted(name, `;}${markup}`));
  const everyPane = embed(`${shown} panes="test output graph listing problems"`, `; CHECK: ${markup}\n${code}`, code);
  await visit(page, everyPane + embed(wrong.join(" "), ABS));
  const view = await started(page);
  await see(view, "[data-block][data-lit]", "<img src=leak");
  await see(view, '[data-hit-count="4"]', "<img src=leak");
  await see(await started(page, 1), ".notice", "<img src=leak");
  await set(view, "src", "<img src=x onerror=alert(1)>");
  await see(view, ".failure", "<img src=x");
  assert.equal(await page.locator("img[src], body script").count(), 0);
  assert.deepEqual(
    requests.filter((url) => url.includes("leak")),
    [],
  );
});

browserTest("the manual's diff is embedded as a review", async (page) => {
  await visit(page, embed('panes="list graph"', snippets("A review")[0].text));
  const view = await started(page);
  await see(view, ".entry", "An edge leads to or from another block");
  await see(view, ".picture-label", "After");
});

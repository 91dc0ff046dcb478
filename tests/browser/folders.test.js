// Searching and linting a dropped folder.

import assert from "node:assert/strict";

import { drop, example, miss, pane, press, see, textIn } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

const TANGLE = `define void @plain() {
  br label %end
end:
  ret void
}
define void @tangle(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  br label %left
}
`;
const FOLDER = {
  "tests/a/tangle.ll": TANGLE,
  "tests/b/clamp.ll": example("clamp.ll"),
  "tests/b/fill.ll": example("fill.ll"),
  "tests/blob.bc": "BC\0\0",
};

pageTest("a dropped folder is searched, a hit opens in its graph, and nothing is sent", async (page) => {
  const requests = [];
  await drop(page.locator("h1"), FOLDER);
  await see(page, ".list-notes", "4 files");
  page.on("request", (request) => request.url().startsWith("http") && requests.push(request.url()));
  await see(page, ".list-notes", "1 (binary)");
  await page.getByRole("searchbox").pressSequentially("is:irr");
  await page.keyboard.press("Tab");
  await see(page, ".list-notes", "in 1 file");
  await pane(page, "list").locator(".entry", { hasText: "left:" }).click();
  await see(page, ".g-tangle[data-block=left]");
  assert.equal(await textIn(page, "test"), TANGLE);
  await page.getByRole("searchbox").fill("pass:sccp");
  await see(page, ".entry", "clamp.ll");
  await miss(page, ".entry", "tangle.ll");
  assert.deepEqual(requests, []);
});

pageTest("on a narrow screen, Back returns to the results", { viewport: { width: 400, height: 800 } }, async (page) => {
  await drop(page.locator("h1"), FOLDER);
  await see(page, ".list-notes", "4 files");
  await page.getByRole("searchbox").fill("store");
  await pane(page, "list").locator(".entry", { hasText: "%twice" }).click();
  await see(page, ".current[data-pane=test]", "@fill");
  await page.goBack();
  await see(page, ".current[data-pane=list]");
});

pageTest("a folder's warnings are listed by rule and by file", async (page) => {
  await drop(page.locator("h1"), FOLDER);
  await press(page, "Warnings");
  await pane(page, "list").locator(".entry", { hasText: "missing-colon" }).click();
  await pane(page, "list").locator(".entry", { hasText: "CHECK-NEXT" }).click();
  await see(page, ".file-name", "clamp.ll");
  await press(page, "Close the folder");
  await miss(page, "[data-pane=list]:not([hidden])");
});

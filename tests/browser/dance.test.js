// Drives pages that `xcc trace` has written. XCC is the binary, and CHROMIUM the browser if it is
// not `chromium` on the path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const xcc = resolve(process.env.XCC ?? assert.fail("set XCC to the path of the xcc binary"));
const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("no chromium");
const browser = await chromium.launch({ executablePath });
const folder = mkdtempSync(join(tmpdir(), "xcc-dance-"));

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const SEVEN = "A B C D E F G\nC E\nA D G\nB C F\nA D F\nB G\nD E G\n";
const QUEENS = `var q[0..3] in 0..3
require all_different(q)
require all_different(q[r] + r for r in q)
require all_different(q[r] - r for r in q)
`;

/**
 * Opens the page of a problem. The test fails if the page throws, or asks for anything else.
 * @param {import("node:test").TestContext} t
 * @param {string} problem
 * @param {string[]} flags
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function open(t, problem, flags = [], options = {}) {
  writeFileSync(join(folder, "problem"), problem);
  execFileSync(xcc, ["trace", "problem", "-o", "dance.html", ...flags], { cwd: folder, stdio: "pipe" });
  const url = pathToFileURL(join(folder, "dance.html")).href;
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page;
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page) => Promise<string>} */
const caption = async (page) => (await texts(page, "#caption"))[0];

/** @type {(page: Page) => Promise<string>} */
const links = (page) =>
  page.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());

/** Everything that the views show. @param {Page} page */
async function view(page) {
  return {
    caption: await caption(page),
    counters: await texts(page, "dd"),
    source: await texts(page, ".statement.active"),
    board: await texts(page, "#board g text"),
    tree: await texts(page, "#tree .seen .label"),
    links: await links(page),
  };
}

test("stepping back shows just what stepping forward showed", async (t) => {
  const page = await open(t, SEVEN);
  const seen = [await view(page)];
  while (await page.isEnabled("#forward")) {
    await page.keyboard.press("ArrowRight");
    seen.push(await view(page));
  }
  assert.deepEqual(
    seen.slice(1, 4).map((it) => it.caption),
    ["choose A, which has 2 options", "cover A, hiding A D G, A D F", "try A D G"],
  );
  assert.deepEqual(seen[2].source, ["A"]);
  assert.notEqual(seen[2].links, seen[1].links);
  // Knuth's DLX1 also visits six nodes.
  assert.deepEqual(seen.at(-1)?.tree, ["start", "A D G", "B C F", "A D F", "B G", "C E"]);
  for (const expected of seen.slice(0, -1).reverse()) {
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await view(page), expected);
  }
  assert.ok(await page.isDisabled("#back"));
});

test("the board and the tree are in step with the search", async (t) => {
  const page = await open(t, QUEENS);
  await page.click("#solution");
  const squares = await texts(page, "#board g text");
  assert.deepEqual(squares.flatMap((text, at) => (text ? [at % 4] : [])), [1, 3, 0, 2]);
  const path = await texts(page, "#tree .path .label");
  assert.deepEqual(path.sort(), ["q[0] = 1", "q[1] = 3", "q[2] = 0", "q[3] = 2", "start"]);
  await page.locator("#tree .seen .label", { hasText: "q[0] = 0" }).click();
  assert.equal(await caption(page), "try q[0] = 0");
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, "#solutions"), ["2"]);
  assert.deepEqual(await texts(page, "#board .filled"), []);
});

test("it plays at the chosen speed, and pauses", async (t) => {
  const page = await open(t, QUEENS);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  const position = async () => Number(await page.inputValue("#seek"));
  await page.click("#play");
  await page.clock.runFor(3000);
  assert.equal(await position(), 4);
  await page.keyboard.press("Space");
  await page.clock.runFor(3000);
  assert.equal(await position(), 4);
  await page.keyboard.press("+");
  await page.keyboard.press("+");
  await page.keyboard.press("Space");
  await page.clock.runFor(3000);
  assert.equal(await position(), 17);
});

test("nodes move, and come to rest where they would be without moving", async (t) => {
  const [moving, still] = [await open(t, SEVEN, [], { reducedMotion: "no-preference" }), await open(t, SEVEN)];
  await moving.clock.install({ time: 0 });
  await moving.clock.pauseAt(60_000);
  for (const page of [moving, still, moving, still]) await page.keyboard.press("ArrowRight");
  await moving.clock.runFor(300);
  assert.notEqual(await links(moving), await links(still));
  await moving.clock.runFor(1000);
  assert.equal(await links(moving), await links(still));
});

test("pointing at a constraint lights what it made", async (t) => {
  const page = await open(t, QUEENS);
  const unlit = await links(page);
  await page.getByText("require all_different(q)", { exact: true }).hover();
  assert.match((await texts(page, "#about"))[0], /4 primary items, used by 16 other options/);
  assert.notEqual(await links(page), unlit);
  await page.hover("h1");
  assert.equal(await links(page), unlit);
});

test("a long search is cut, and says so", async (t) => {
  const page = await open(t, QUEENS, ["--steps", "12"]);
  assert.ok(await page.getByText("cut to the first 12 steps").isVisible());
  assert.deepEqual(await texts(page, "#position"), ["0 / 12"]);
});

test("it follows the system's theme, and a key changes it", async (t) => {
  const page = await open(t, SEVEN, [], { colorScheme: "dark" });
  const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  const dark = await links(page);
  assert.equal(await scheme(), "dark");
  await page.keyboard.press("t");
  assert.equal(await scheme(), "light");
  assert.notEqual(await links(page), dark);
});

test("markup in names stays text", async (t) => {
  const name = "</script><b id=marked>";
  const model = `// <!-- <script> /*DATA*/ /*SCRIPT*/ </pre>\nvar x[["${name}"]] in ["</script>", "&lt;"]\n`;
  const page = await open(t, model);
  assert.deepEqual(await texts(page, "#source pre"), [model]);
  await page.keyboard.press("s");
  assert.equal(await caption(page), `solution 1: x["${name}"] = "</script>"`);
  assert.deepEqual(await texts(page, "#board .filled text"), ["</script>"]);
  assert.equal(await page.locator("#marked").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
});

// Drives the HTML report in headless Chromium. Build the debug binary first.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "sdkdrift");
const versions = ["0.0.37", "0.0.38"].map((version) => `fixtures/acme/python/${version}`);
const folder = mkdtempSync(join(tmpdir(), "sdkdrift-"));
const onPath = process.env.PATH.split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
const faults = [];

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(faults, []);
});

async function open(command, options = {}) {
  const file = join(folder, `${command}.html`);
  const run = spawnSync(binary, [command, ...versions, "--format=html", "--output", file], { cwd: root });
  assert.equal(run.status, 0, String(run.error ?? run.stderr));
  const page = await browser.newPage({ offline: true, ...options });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const subjects = (page) => page.locator(".card:visible > summary code").allTextContents();

test("the counts filter by severity", async () => {
  const page = await open("diff");
  await page.getByRole("button", { name: "risky" }).click();
  assert.deepEqual(await subjects(page), ["compute.Server.port"]);
  await page.getByRole("button", { name: "breaking" }).click();
  assert.equal(await page.locator("#shown").textContent(), "4 of 8 shown");
});

test("search and opening a finding work from the keyboard", async () => {
  const page = await open("diff");
  await page.keyboard.press("/");
  await page.keyboard.type("server ZONE");
  assert.deepEqual(await subjects(page), ["compute.Server.zone"]);
  for (const key of ["Tab", "Tab", "Enter"]) {
    await page.keyboard.press(key);
  }
  const [before, now] = ["removed", "added"].map((mark) => page.locator(`.card[open] pre .${mark}`));
  assert.deepEqual([await before.textContent(), await now.textContent()], ["  zone?: str", "  zone: str"]);
  const [left, right] = [await before.boundingBox(), await now.boundingBox()];
  assert.ok(left.y === right.y && left.x < right.x, "side by side");
});

test("a link opens its finding, even one that a search hides", async () => {
  const page = await open("diff");
  const link = await page.locator(".card", { hasText: "Snapshot" }).last().locator("a").getAttribute("href");
  await page.locator("#search").fill("zone");
  await page.goto(page.url() + link);
  await page.locator(`${link}[open] .panes`).first().waitFor();
  assert.equal((await subjects(page)).length, 8);
});

test("a phone needs no sideways scrolling, and dark mode is dark", async () => {
  const page = await open("diff", { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await page.locator(".card > summary").first().click();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const red = await page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
  assert.ok(Number(red) < 50);
});

test("a bar of the history leads to its release", async () => {
  const page = await open("history");
  assert.ok(await page.getByRole("button", { name: "compatible" }).isDisabled());
  await page.locator(".chart a.marked").click();
  assert.equal(await page.locator(".group:target h2").textContent(), "0.0.38");
});

// Drives the HTML report in headless Chromium and Firefox. Build the debug binary first.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "sdkdrift");
const folder = mkdtempSync(join(tmpdir(), "sdkdrift-"));
after(() => rmSync(folder, { recursive: true }));

const onPath = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((place) => names.map((name) => join(place, name)))
    .find(existsSync);
const BROWSERS = {
  chrome: { executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--no-sandbox"] },
  firefox: { executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") },
};

function write(name, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name, path)), { recursive: true });
    writeFileSync(join(folder, name, path), text);
  }
  return join(folder, name);
}

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const release = (version, code) =>
  write(version, { "package.json": JSON.stringify({ name: "kiln", version }), "index.d.ts": code });
const classes = (member) => lines(12, (at) => `export class Pot${at} { size: number; ${member} }`);
const functions = lines(160, (at) => `export function fire${at}(): void;`);
const RELEASES = [
  release("1.0.0", classes("")),
  release("1.0.1", classes("")),
  release("1.0.10", classes("glaze?: string") + functions),
  release("2.0.0", classes("glaze?: string")),
];
const ACME = ["0.0.37", "0.0.38"].map((version) => join(root, "fixtures/acme/python", version));

function report(...words) {
  const file = join(mkdtempSync(join(folder, "page-")), "report.html");
  const run = spawnSync(binary, [...words, "--format=html", "--output", file], { cwd: folder });
  assert.ok(run.status === 0 || run.status === 1, String(run.error ?? run.stderr));
  return pathToFileURL(file).href;
}

const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((it) => it.checkVisibility()).map((it) => it.textContent));
const subjects = (page) => texts(page, ".subject");
const box = (page) => page.$eval("#search", (input) => input.value);
const frame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function search(page, text) {
  await page.$eval("#search", (input) => input.select());
  await page.focus("#search");
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    const faults = [];
    let browser;
    before(async () => (browser = await puppeteer.launch({ browser: name, ...options })));
    after(async () => {
      await browser.close();
      assert.deepEqual(faults, []);
    });

    async function open(...words) {
      const page = await browser.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => faults.push(message.text()));
      await page.goto(report(...words));
      return page;
    }

    test("the counts filter by severity, and one of nothing is no button", async () => {
      const page = await open("diff", ...ACME);
      await page.click(".tile.risky");
      assert.deepEqual(await subjects(page), ["compute.Server.port"]);
      await page.click(".tile.breaking");
      assert.deepEqual(await texts(page, "#shown"), ["4 of 8 shown"]);
      assert.deepEqual(await texts(page, ".badge"), ["breaking", "breaking", "breaking", "risky"]);
      const calm = await open("diff", RELEASES[1], RELEASES[2]);
      assert.deepEqual(await texts(calm, ".tile:enabled"), ["161 compatible"]);
    });

    test("search and opening a finding work from the keyboard", async () => {
      const page = await open("diff", ...ACME);
      await page.keyboard.press("/");
      await page.keyboard.type("server ZONE");
      assert.deepEqual(await subjects(page), ["compute.Server.zone"]);
      for (const key of ["Tab", "Tab", "Enter"]) {
        await page.keyboard.press(key);
      }
      assert.deepEqual(await texts(page, ".card[open] pre :is(.removed, .added)"), ["  zone?: str", "  zone: str"]);
    });

    test("a change that shows in many places lists them, and is found by each", async () => {
      const page = await open("diff", RELEASES[1], RELEASES[2]);
      await search(page, "Pot7.glaze");
      assert.deepEqual([await subjects(page), await texts(page, ".hit")], [["Pot0.glaze"], ["Also at Pot7.glaze"]]);
      await page.click(".card:not([hidden]) > summary");
      assert.equal((await texts(page, ".also"))[0].split("\n").length, 11);
    });

    test("a link opens its finding, and after Back the box and the rows agree", async () => {
      const page = await open("diff", ...ACME);
      const link = await page.$$eval(".card a", (links) => links.at(-1).hash);
      await search(page, "zone");
      await page.evaluate((hash) => (location.hash = hash), link);
      await page.waitForSelector(`${link}[open]`);
      assert.deepEqual([await box(page), (await subjects(page)).length], ["", 8]);
      await page.evaluate(() => history.back());
      await page.waitForSelector(`${link}[hidden]`);
      assert.deepEqual([await box(page), await subjects(page)], ["zone", ["compute.Server.zone"]]);
    });

    test("the focus stays clear of the sticky bar", async () => {
      const page = await open("diff", RELEASES[2], RELEASES[3]);
      await page.$$eval(".card > summary", (rows) => rows[80].focus());
      await page.keyboard.down("Shift");
      for (let step = 0; step < 25; step += 1) {
        await page.keyboard.press("Tab");
        await frame(page);
        const top = await page.evaluate(() => document.activeElement.getBoundingClientRect().top);
        assert.ok(top + 1 >= (await page.$eval(".toolbar", (bar) => bar.getBoundingClientRect().bottom)));
      }
      await page.keyboard.up("Shift");
    });

    test("what to do stands by the verdict, and is true", async () => {
      const passed = await open("check", RELEASES[2], RELEASES[3]);
      assert.match((await texts(passed, ".verdict #advice"))[0], /may go out/);
      assert.doesNotMatch(await passed.$eval("main", (main) => main.textContent), /release a major|`/);
      const failed = await open("check", RELEASES[2], RELEASES[3], "--new-version=1.1.0");
      assert.match((await texts(failed, ".verdict #advice"))[0], /2\.0\.0/);
      await failed.click(".card > summary");
      assert.match((await texts(failed, ".card[open] > summary + .advice"))[0], /release a major/);
    });

    test("a history lists every change, and a version or its bar opens the release", async () => {
      const page = await open("history", ...RELEASES);
      await search(page, "fire159");
      assert.deepEqual(await texts(page, ".group h2"), ["2.0.0", "1.0.10"]);
      await search(page, "1.0.1");
      assert.deepEqual(await texts(page, ".group[open] h2"), ["1.0.1"]);
      for (const address of ["a new address", "the same one"]) {
        await search(page, "glaze");
        await page.click(".chart a:last-child");
        await page.waitForSelector(".group[open]:target:not([hidden])");
        assert.equal((await texts(page, ".group:target .subject")).length, 160, address);
      }
    });

    test("an audit finds a property by any spelling, and that row alone", async () => {
      const page = await open("audit", ACME[1], join(root, "fixtures/acme/typescript/0.0.37"));
      for (const spelling of ["legacyBus", "legacy_bus", "compute.Server.disks.legacy_bus", "disks[].legacyBus"]) {
        await search(page, spelling);
        assert.deepEqual(await subjects(page), ["compute.Server.disks.legacyBus"], spelling);
      }
      assert.ok((await texts(page, ".tile")).every((tile) => !/^1 .*s$/.test(tile)));
    });

    test("a phone needs no sideways scrolling", async () => {
      const page = await open("diff", ...ACME);
      await page.setViewport({ width: 360, height: 700 });
      await page.click(".card > summary");
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
    });

    // Firefox cannot be told to prefer a dark page.
    if (name === "chrome") {
      test("dark mode is dark", async () => {
        const page = await open("diff", ...ACME);
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
        const red = await page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
        assert.ok(Number(red) < 50);
      });
    }
  });
}

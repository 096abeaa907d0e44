// Shows that the benchmark can fail: it finds a false finding and a missed name in reports on an invented package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { judge } from "./verdicts.mjs";

const RELEASES = {
  "1.0.0": "export function fire(heat: number | string): void;\nexport function cool(): void;\nexport function glaze(color: string): void;",
  "1.1.0": "export function fire(heat: number): void;\nexport function glaze(color: string | number): void;",
};

function evidenceOfReleases() {
  const cache = realpathSync(mkdtempSync(join(tmpdir(), "accuracy-")));
  for (const [version, declarations] of Object.entries(RELEASES)) {
    const home = join(cache, `kiln@${version}`, "node_modules/kiln");
    mkdirSync(home, { recursive: true });
    writeFileSync(join(home, "package.json"), JSON.stringify({ name: "kiln", version }));
    writeFileSync(join(home, "index.d.ts"), declarations);
    writeFileSync(join(cache, `kiln@${version}`, "installed"), "");
  }
  const script = join(import.meta.dirname, "witnesses.mjs");
  const printed = execFileSync(process.execPath, [script, "npm:kiln@1.0.0", "npm:kiln@1.1.0", cache, "import"], { encoding: "utf8" });
  rmSync(cache, { recursive: true });
  return JSON.parse(printed);
}

const evidence = evidenceOfReleases();

/** @param {string} change @param {string} symbol @param {string | null} member */
const breaking = (change, symbol, member) => ({ rule: change, change, severity: "breaking", symbol, member, location: null, message: symbol });
const [narrowed, removed, widened] = [breaking("retyped", "fire", "heat"), breaking("removed", "cool", null), breaking("retyped", "glaze", "color")];

/** @param {ReturnType<typeof breaking>[]} findings */
function verdictOn(findings) {
  const { wrong, missed, isBlockedWrongly } = judge({ findings, gate: { passed: false } }, evidence);
  return { wrong: wrong.map(({ symbol }) => symbol), missed: missed.map(({ paths }) => paths[0]), isBlockedWrongly };
}

test("a right report passes", () => {
  assert.deepEqual(verdictOn([narrowed, removed]), { wrong: [], missed: [], isBlockedWrongly: false });
});

test("a lost name without a finding is missed", () => {
  assert.deepEqual(verdictOn([narrowed]), { wrong: [], missed: ["cool"], isBlockedWrongly: false });
});

test("a finding without a witness is false, and blocks wrongly if it is alone", () => {
  assert.deepEqual(verdictOn([narrowed, removed, widened]), { wrong: ["glaze"], missed: [], isBlockedWrongly: false });
  assert.equal(verdictOn([widened]).isBlockedWrongly, true);
});

test("a written witness proves the finding at its path, and none above or beside it", () => {
  const wrongWith = (/** @type {string} */ path) => judge({ findings: [widened], gate: { passed: false } }, evidence, [], [{ paths: [path] }]).wrong.length;
  assert.deepEqual(["glaze.color", "glaze", "glaze.color.red"].map(wrongWith), [0, 1, 1]);
});

test("a name is lost if Python no longer imports it, and not if only pyright objects", () => {
  const lostWith = (/** @type {string} */ error) => {
    const witnesses = [true, false].map((runs) => ({ paths: ["cool"], kind: "name", code: "from kiln import cool", declared: [], runs, error }));
    return judge({ findings: [], gate: { passed: true } }, { ...evidence, witnesses }).lost;
  };
  assert.deepEqual(["ImportError: cool", "reportAttributeAccessIssue: cool"].map(lostWith), [1, 0]);
});

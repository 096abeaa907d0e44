// Holds the lines that `impact` lists in published programs against those that tsc or pyright newly rejects.
//
//     node tests/checkers/accuracy/upgrades.mjs UPGRADES [--binary PATH] [--cache FOLDER] [--only TEXT] [--verbose]
//
// Each line of UPGRADES has a program, its source folders or files with commas between them, the old and the new release
// of one dependency, and any further releases to install: `npm:studio@1.0.0 src npm:kiln@1.2.0 npm:kiln@2.0.0`.
// Exit 1 if an upgrade could not be judged.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { prepare } from "./install.mjs";
import { compare } from "./lines.mjs";

/** @import { Line } from "./lines.mjs" */
/** @import { Rejections } from "./rejections.mjs" */
/** @typedef {ReturnType<typeof compare>} Comparison */

const LIMITS = { maxBuffer: 2 ** 29, timeout: 600_000 };
const here = import.meta.dirname;

const { values: options, positionals: lists } = parseArgs({
  allowPositionals: true,
  options: {
    binary: { type: "string", default: "target/release/sdkdrift" },
    cache: { type: "string", default: "target/accuracy" },
    only: { type: "string", default: "" },
    verbose: { type: "boolean", default: false },
  },
});
const cache = resolve(options.cache);

/** They are kept with the program until the checkers or the script that asks them change. @param {string[]} upgrade */
function rejectionsOf(upgrade) {
  const isPython = upgrade[0].startsWith("pypi:");
  const script = join(here, isPython ? "python/rejections.py" : "rejections.mjs");
  const key = createHash("sha256").update([...upgrade, readFileSync(script), readFileSync(join(here, "../package.json"))].join());
  const folder = join(cache, `${upgrade[0].replace(/[:/]/g, "-")}-${key.digest("hex").slice(0, 8)}`);
  const file = join(folder, "rejections.json");
  if (!existsSync(file)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    if (!isPython) prepare(cache);
    const [runner, flag] = isPython ? ["python3", "-B"] : [process.execPath, "--max-old-space-size=8000"];
    writeFileSync(file, execFileSync(runner, [flag, script, folder, ...upgrade], { ...LIMITS, stdio: "pipe" }));
  }
  /** @type {Rejections} */
  const rejections = JSON.parse(readFileSync(file, "utf8"));
  if (rejections.files.length === 0) throw new Error(`${upgrade[1]} has no source files`);
  return { program: join(folder, "program"), rejections };
}

/** @param {string[]} pair @param {string} program @param {string[]} files */
function impactOf(pair, program, files) {
  const binary = options.binary.includes("/") ? resolve(options.binary) : options.binary;
  const flags = ["--format=json", "--allow-gaps", `--cache-dir=${join(cache, "downloads")}`];
  const { status, stdout, stderr, error } = spawnSync(binary, ["impact", ...pair, ...files, ...flags], { ...LIMITS, cwd: program, encoding: "utf8" });
  if (status !== 0 && status !== 1) throw error ?? new Error(`sdkdrift failed: ${stderr}`);
  return { impact: JSON.parse(stdout), isPassed: status === 0 };
}

/** @param {number} part @param {number} whole */
const share = (part, whole) => `${part} of ${whole}${whole ? ` (${Math.round((100 * part) / whole)} %)` : ""}`;

/** @param {Comparison[]} comparisons */
function figures(comparisons) {
  const count = (/** @type {keyof Comparison} */ kind) => comparisons.reduce((total, one) => total + one[kind].length, 0);
  return [
    `${share(count("found"), count("found") + count("missed"))} newly rejected lines found`,
    `${share(count("found"), count("found") + count("wrong"))} breaking lines real, ${count("apart")} counted apart`,
    `${count("checkReal")} of ${count("check")} lines to check real`,
    `${count("riskyReal")} of ${count("risky")} risky lines real`,
  ];
}

/** @param {string[]} upgrade */
function verdictOn(upgrade) {
  const { program, rejections } = rejectionsOf(upgrade);
  const { impact, isPassed } = impactOf(upgrade.slice(2, 4), program, rejections.files);
  const sourceOf = (/** @type {string} */ file) => readFileSync(join(program, file), "utf8").split("\n");
  const lines = compare(impact, rejections, sourceOf);
  const isBroken = lines.found.length + lines.missed.length > 0;
  console.log(`${titleOf(upgrade)}: ${figures([lines]).join("; ")}${isBroken && isPassed ? "; passed wrongly" : ""}`);

  /** @param {string} label @param {Line} one */
  function show(label, { file, line, message }) {
    const [text, why] = [sourceOf(file)[line - 1], message].map((words) => words.replace(/\s+/g, " ").trim().slice(0, 400));
    console.log(`    ${label}: ${join(program, file)}:${line}\n        ${text}\n        ${why}`);
  }
  if (options.verbose) {
    for (const one of lines.missed) show(one.verdict ? `missed (${one.verdict})` : "missed", one);
    for (const one of lines.wrong) show("false", one);
  }
  return { lines, isBroken, isPassed };
}

/** @param {string[]} upgrade */
const titleOf = ([program, , old, fresh]) => `${program} on ${old.replace(/^\w+:/, "")} → ${fresh.replace(/.*@/, "")}`;

const rows = lists.flatMap((list) => readFileSync(list, "utf8").split("\n")).map((row) => row.replace(/#.*/, "").trim());
const upgrades = rows.filter((row) => row && row.includes(options.only)).map((row) => row.split(/\s+/));
if (upgrades.length === 0 || upgrades.some((upgrade) => upgrade.length < 4)) {
  throw new Error("give a file with a program, its sources and two releases on each line, and an --only that one line has");
}

const verdicts = upgrades.flatMap((upgrade) => {
  try {
    return verdictOn(upgrade);
  } catch (failure) {
    console.log(`${titleOf(upgrade)}: not judged: ${String(failure).slice(-900)}`);
    return [];
  }
});
const broken = verdicts.filter((one) => one.isBroken);
console.log(`
${verdicts.length} of ${upgrades.length} upgrades judged
${figures(verdicts.map((one) => one.lines)).join("\n")}
${broken.filter((one) => one.isPassed).length} of ${broken.length} upgrades with a newly rejected line exit 0`);
process.exitCode = verdicts.length === upgrades.length ? 0 : 1;

// Holds sdkdrift's verdicts on published releases against tsc, or Python and pyright. docs/accuracy.md has the method.
//
//     node tests/checkers/accuracy/run.mjs PAIRS [--binary PATH] [--cache FOLDER] [--verbose] [--griffe] [--generated-only]
//
// PAIRS has two releases on each line, such as `npm:kiln@1.2.0 npm:kiln@1.3.0`. Exit 1 if a goal is missed.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs, promisify } from "node:util";
import { prepare } from "./install.mjs";
import { judge } from "./verdicts.mjs";

/** @import { Evidence } from "./witnesses.mjs" */
/** @import { Report } from "./verdicts.mjs" */

const GOALS = { wrong: 0.02, missed: 0.01, blockedWrongly: 1 / 30 };
const LIMITS = { maxBuffer: 2 ** 29, timeout: 300_000 };
const SHOWN = 5;
const here = import.meta.dirname;
const WRITTEN = join(here, "python-witnesses.txt");
const run = promisify(execFile);

const { values: options, positionals: lists } = parseArgs({
  allowPositionals: true,
  options: {
    binary: { type: "string", default: "target/release/sdkdrift" },
    cache: { type: "string", default: "target/accuracy" },
    "generated-only": { type: "boolean", default: false },
    griffe: { type: "boolean", default: false },
    verbose: { type: "boolean", default: false },
  },
});
const cache = resolve(options.cache);

/** @param {string[]} pair */
const isPython = ([old]) => old.startsWith("pypi:");
/** @param {string} script @param {string[]} pair @param {string[]} focus */
const python = (script, pair, focus = []) => run("python3", ["-B", join(here, "python", script), ...pair, cache, ...focus], LIMITS);

/** It is kept until the scripts that make it change. @param {string[]} pair @param {string} loading @param {string[]} focus @returns {Promise<Evidence>} */
async function evidenceOf(pair, loading, focus = []) {
  const folder = isPython(pair) ? join(here, "python") : here;
  const makers = readdirSync(folder).filter((file) => /\.(mjs|py)$/.test(file) && !/^(run|verdicts|peer|sources|written)\./.test(file));
  const key = createHash("sha256").update([...pair, loading, ...focus] + makers.map((file) => readFileSync(join(folder, file))).join());
  const file = join(cache, `${key.digest("hex").slice(0, 16)}.json`);
  if (!existsSync(file)) {
    const made = isPython(pair)
      ? await python("witnesses.py", pair, focus)
      : await run(process.execPath, ["--max-old-space-size=8000", join(here, "witnesses.mjs"), ...pair, cache, loading, ...focus], LIMITS);
    writeFileSync(file, made.stdout);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** @param {string[]} pair @returns {Promise<Report>} */
async function reportOn(pair) {
  if (options.griffe) return JSON.parse((await python("peer.py", pair)).stdout);
  const flags = ["--format=json", "--no-config", "--allow-gaps", `--cache-dir=${join(cache, "downloads")}`];
  const sources = isPython(pair) ? JSON.parse((await python("sources.py", pair)).stdout) : pair;
  const { stdout } = await run(options.binary, ["check", ...sources, ...flags], { ...LIMITS, timeout: LIMITS.timeout / 4 }).catch((failure) => {
    if (failure.code !== 1) throw failure;
    return failure;
  });
  return JSON.parse(stdout);
}

/** @param {string} label @param {string[]} rows */
const listed = (label, rows) => rows.slice(0, options.verbose ? Infinity : SHOWN).map((row) => `\n    ${label}: ${row.slice(0, 500)}`).join("");

/** @param {string[]} pair */
async function verdictOn(pair) {
  const [evidence, report] = [await evidenceOf(pair, "import"), await reportOn(pair)];
  let verdict = judge(report, evidence);
  /** @type {Evidence[]} */
  const further = [];
  for (const loading of isPython(pair) ? ["import"] : ["import", "require"]) {
    if (verdict.unproven.length === 0) break;
    further.push(await evidenceOf(pair, loading, [...new Set(verdict.unproven.flatMap(({ paths }) => paths.all))]));
    verdict = judge(report, evidence, further);
  }
  if (isPython(pair) && verdict.wrong.length > 0 && !options["generated-only"]) {
    verdict = judge(report, evidence, further, JSON.parse((await python("written.py", pair, [WRITTEN])).stdout));
  }
  const shown = (/** @type {typeof verdict.silent} */ all) => all.map(({ paths, error, code }) => `${paths[0]}: ${error.slice(0, 250)} ${code}`);
  const { breaking, wrong, lost, missed, silent } = verdict;
  console.log(
    `${pair.join(" ")}: ${wrong.length} false of ${breaking} breaking, ${missed.length} missed of ${lost} lost, ${silent.length} silent` +
      (verdict.isBlockedWrongly ? ", blocked wrongly" : "") +
      listed("false", wrong.map(({ rule, paths, message }) => `[${rule} ${paths.own}] ${message}`)) +
      listed("missed", shown(missed)) +
      listed("silent", shown(silent)),
  );
  return verdict;
}

const lines = lists.flatMap((list) => readFileSync(list, "utf8").split("\n"));
const pairs = lines.map((line) => line.replace(/#.*/, "").trim().split(/\s+/)).filter(([first]) => first);
if (pairs.length === 0 || pairs.some((pair) => pair.length !== 2)) throw new Error("give a file with two releases on each line");
if (!pairs.every(isPython)) prepare(cache);
mkdirSync(cache, { recursive: true });

/** @type {Awaited<ReturnType<typeof verdictOn>>[]} */
const verdicts = [];
// Pairs of one package may share a release, which only one worker must install.
const packageOf = (/** @type {string[]} */ [old]) => old.replace(/@[^@]*$/, "");
const packages = [...new Set(pairs.map(packageOf))];
const queue = packages.values();
async function work() {
  for (const name of queue) {
    for (const pair of pairs.filter((pair) => packageOf(pair) === name)) {
      await verdictOn(pair).then(
        (verdict) => verdicts.push(verdict),
        (failure) => console.log(`${pair.join(" ")}: not judged: ${String(failure.stderr || failure.stack).slice(-900)}`),
      );
    }
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, work));

/** @param {(verdict: typeof verdicts[number]) => number | boolean} count */
const sum = (count) => verdicts.reduce((total, verdict) => total + Number(count(verdict)), 0);
const [wrong, missed, blockedWrongly] = [sum((one) => one.wrong.length), sum((one) => one.missed.length), sum((one) => one.isBlockedWrongly)];
const [seen, lost] = [sum((one) => one.breaking - one.unseen.length), sum((one) => one.lost)];
const unseen = verdicts.flatMap((one) => one.unseen).sort();
const byRule = [...new Set(unseen)].map((rule) => `${unseen.filter((other) => other === rule).length} ${rule}`);
console.log(`
${verdicts.length} of ${pairs.length} pairs judged, from ${packages.length} packages
${wrong} of ${seen} breaking findings are false; counted apart: ${byRule.join(", ") || "none"}
${missed} of ${lost} lost names are missed
${blockedWrongly} of ${sum((one) => one.isBlocked)} blocked releases are blocked wrongly
${sum((one) => one.silent.length > 0)} pairs have another failing program with no finding at its path`);
const isMet = wrong <= GOALS.wrong * seen && missed <= GOALS.missed * lost && blockedWrongly <= GOALS.blockedWrongly * pairs.length;
process.exitCode = isMet && verdicts.length === pairs.length ? 0 : 1;

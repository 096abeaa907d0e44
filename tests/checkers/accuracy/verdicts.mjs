// Takes sdkdrift's report on two releases and the programs that fail between them, and holds each against the other.

/** @import { Evidence } from "./witnesses.mjs" */
/** @typedef {{ rule: string, change: string, severity: string, symbol: string | null, member: string | null, within?: string, message: string }} Finding */
/** @typedef {{ findings: Finding[], gate: { passed: boolean } }} Report */

/** These are about what happens when a program runs or a package is installed, or about a promise. */
const UNSEEN = new Set([
  "base-removed", "command-removed", "entry-point-lost", "enum-value-changed", "export-assignment-lost", "load-fails",
  "name-lost-in-one-format", "stability-lowered", "types-lost",
]);

/** Without the steps that only one of the two sides writes. @param {string} path */
function plain(path) {
  const steps = path.replaceAll("static ", "").replaceAll('"', "").split(".");
  return steps.filter((step) => step && !/^(new)?\(\)$|^<.*>$/.test(step)).join(".");
}

/** @param {string} path @param {string} outer */
const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`);
/** @param {string} path */
const parent = (path) => path.split(".").slice(0, -1).join(".");

/** Each way in which a witness may name what a finding is about. @param {Finding} finding @param {Map<string, string>} usualPaths */
function pathsOf({ symbol, member }, usualPaths) {
  const path = plain([symbol, member].filter(Boolean).join("."));
  const steps = path.split(".");
  const splits = steps.map((_, at) => [steps.slice(0, at + 1).join("."), steps.slice(at + 1)]);
  const named = splits.filter(([head]) => usualPaths.has(String(head)));
  const usual = named.map(([head, rest]) => [usualPaths.get(String(head)), ...rest].filter(Boolean).join("."));
  // A private type is named after its file.
  const ownSteps = plain(symbol ?? "").split(".").length;
  const unnamed = steps.slice(0, ownSteps).map((_, at) => `~${steps.slice(at).join(".")}`);
  return { own: path, all: [...new Set([path, ...usual, ...unnamed])] };
}

/** @param {Report} report @param {Evidence} evidence */
export function judge(report, evidence) {
  const usualPaths = new Map(evidence.usualPaths.map(([path, usual]) => [plain(path), plain(usual)]));
  const witnesses = evidence.witnesses.map((witness) => ({ ...witness, paths: witness.paths.map(plain) }));
  const findings = report.findings.map((finding) => ({ ...finding, paths: pathsOf(finding, usualPaths) }));
  /** @typedef {typeof findings[number]} Placed @typedef {typeof witnesses[number]} Witness */

  /** A use that leaves something out fails for what is now required within it. @param {Witness} witness @param {Placed} finding */
  const shows = ({ paths, kind }, { paths: { own, all }, change, member, within }) => {
    const isOfName = member === null && ["removed", "renamed"].includes(change);
    if (isOfName) return ["name", "member"].includes(kind) && paths.some((path) => (kind === "name" ? [own] : all).some((outer) => isWithin(path, outer)));
    const isOwed = kind === "whole" && ["added", "now-required", "generics", "abstract"].includes(change);
    // A private type is taken apart at only some of its uses.
    const innermost = within?.split(".").at(-1);
    if (innermost && paths.some((path) => path.startsWith("~") && path.split(".").includes(innermost))) return true;
    return paths.some((path) => all.some((outer) => isWithin(path, outer) || (isOwed && path === parent(outer))));
  };
  const breaking = findings.filter(({ severity }) => severity === "breaking");
  const unproven = breaking.filter((finding) => !witnesses.some((witness) => shows(witness, finding)));
  const wrong = unproven.filter(({ rule }) => !UNSEEN.has(rule));

  const alarms = findings.filter(({ severity }) => ["breaking", "risky"].includes(severity));
  /** @param {Witness} witness @param {Placed[]} told */
  const isTold = ({ paths }, told) => {
    const own = paths.flatMap((path) => [path, usualPaths.get(path) ?? path]);
    return told.some((finding) => finding.paths.all.some((outer) => own.some((path) => isWithin(path, outer) || isWithin(outer, path))));
  };
  const gone = witnesses.filter(({ kind, error }) => ["name", "member"].includes(kind) && /^TS(2304|2305|2307|2339|2353|2551|2561|2694|2724|1362|7053):/.test(error));
  const gonePaths = new Set(gone.flatMap(({ paths }) => paths));
  const isOutermost = (/** @type {string} */ path) => path.split(".").every((_, at, steps) => at === 0 || !gonePaths.has(steps.slice(0, at).join(".")));
  // One declaration counts once, however many paths lead to it.
  /** @type {Map<string, Witness[]>} */
  const lost = new Map();
  for (const witness of gone.filter(({ paths }) => paths.every(isOutermost))) {
    const last = witness.paths.at(-1) ?? "";
    const key = usualPaths.get(last) ?? last;
    lost.set(key, [...(lost.get(key) ?? []), witness]);
  }
  return {
    breaking: breaking.length,
    wrong,
    unseen: unproven.filter(({ rule }) => UNSEEN.has(rule)),
    lost: lost.size,
    missed: [...lost.values()].filter((ways) => !ways.some((witness) => isTold(witness, alarms))).map(([first]) => first),
    silent: witnesses.filter((witness) => !gone.includes(witness) && !isTold(witness, findings)),
    isBlocked: !report.gate.passed,
    isBlockedWrongly: !report.gate.passed && breaking.length === wrong.length,
  };
}

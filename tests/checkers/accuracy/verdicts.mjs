// Takes sdkdrift's report on two releases and the programs that fail between them, and holds each against the other.

import { Focus, isWithin, parent, plain, prefixes } from "./paths.mjs";

/** @import { Evidence } from "./witnesses.mjs" */
/** @typedef {{ rule: string, change: string, severity: string, symbol: string | null, member: string | null, within?: string, location: { version: string, file: string, line: number } | null, message: string }} Finding */
/** @typedef {{ findings: Finding[], gate: { passed: boolean } }} Report */

/** These are about what happens when a program runs or a package is installed, or about a promise. */
const UNSEEN = new Set([
  "command-removed", "entry-point-lost", "enum-value-changed", "export-assignment-lost", "load-fails",
  "name-lost-in-one-format", "package-renamed", "plugin-removed", "stability-lowered", "types-lost", "wire-name-changed",
  // These are griffe's.
  "attribute_changed_value", "parameter_changed_default",
]);
const UNIMPORTED = "in a module that does not import here";
/** How tsc, pyright and Python say that a module, or a name or member, is not there. */
const NO_MODULE = ["TS2307", "reportMissingImports", "ModuleNotFoundError"];
const GONE = /^(TS(1362|2304|2305|2307|2339|2353|2551|2561|2693|2694|2724|7053)|(Attribute|Import|ModuleNotFound)Error|report(AttributeAccessIssue|MissingImports)):|No parameter named|unexpected keyword argument|is an undefined item/;

/** @param {string} error */
const lacksModule = (error) => NO_MODULE.includes(error.split(":")[0]);

/** A program that gives one key also gives those that are required, and may fail for one of them. @param {string} error @param {string} path */
const blames = (error, path) => ["'", '"'].some((quote) => error.includes(quote + path.split(".").at(-1) + quote));

/** One declaration may have names that sdkdrift and tsc list differently, and a copy for each module system. @param {string} place */
const either = (place) => place.replace(/\.[cm]ts:/, ".ts:");

/** @param {Finding} finding */
const oldPlaces = ({ location }) => (location?.version === "old" ? [either(`${location.file}:${location.line}`)] : []);

/** @param {string[]} declared @param {Finding} finding */
const isAt = (declared, finding) => oldPlaces(finding).some((place) => declared.map(either).includes(place));

/** A large release has too many witnesses to hold each against each finding. @template {{ paths: string[], declared: string[], error: string }} T @param {T[]} witnesses */
function indexed(witnesses) {
  /** @type {Map<string, T[]>} */
  const byKey = new Map();
  for (const witness of witnesses) {
    const privateSteps = witness.paths.filter((path) => path.startsWith("~")).flatMap((path) => path.split("."));
    const keys = [...witness.paths.flatMap(prefixes), ...privateSteps, ...witness.declared.map(either), witness.error.split(":")[0]];
    for (const key of new Set(keys)) (byKey.get(key) ?? byKey.set(key, []).get(key))?.push(witness);
  }
  return (/** @type {string} */ key) => byKey.get(key) ?? [];
}

/** Each way in which a witness may name what a finding is about. @param {Finding} finding @param {Map<string, string>} usualPaths */
function pathsOf({ symbol, member, location }, usualPaths) {
  const path = plain([symbol, member].filter(Boolean).join("."));
  const usual = (/** @type {string[]} */ steps) =>
    steps.flatMap((_, at) => {
      const head = usualPaths.get(steps.slice(0, at + 1).join("."));
      return head === undefined ? [] : [[head, ...steps.slice(at + 1)].filter(Boolean).join(".")];
    });
  const steps = path.split(".");
  // A private type is named after its file. It may be the copy of a public one for the other module system.
  const tails = plain(symbol ?? "").split(".").map((_, at) => steps.slice(at));
  const named = usual(steps).length ? usual(steps) : tails.flatMap(usual);
  // A Python class is also known by the module that declares it.
  const module = location?.file.match(/^(.*?)(\/__init__)?\.pyi?$/)?.[1].replaceAll("/", ".");
  const unnamed = ["~", ...(module ? [`@${module}.`] : [])].flatMap((start) => tails.map((tail) => start + tail.join(".")));
  return { own: path, all: [...new Set([path, ...named, ...unnamed])] };
}

/**
 * `further` was sought for single findings, and each of the `written` witnesses proves only those at its very paths.
 * @param {Report} report @param {Evidence} evidence @param {Evidence[]} further @param {{ paths: string[] }[]} written
 */
export function judge(report, evidence, further = [], written = []) {
  const usualPaths = new Map([...further, evidence].flatMap((one) => one.usualPaths).map(([path, usual]) => [plain(path), plain(usual)]));
  const [witnesses, sought] = [evidence.witnesses, further.flatMap((one) => one.witnesses)].map((all) => all.map((one) => ({ ...one, paths: one.paths.map(plain) })));
  const findings = report.findings.map((finding) => ({ ...finding, paths: pathsOf(finding, usualPaths) }));
  /** @typedef {typeof findings[number]} Placed @typedef {typeof witnesses[number]} Witness */

  /** A use that leaves something out fails for what is now required within it. @param {Witness} witness @param {Placed} finding */
  const shows = ({ paths, kind, error, declared }, finding) => {
    const { paths: { own, all }, symbol, change, member, within } = finding;
    if (member !== null && isAt(declared, finding)) return true;
    const isOfName = member === null && ["removed", "renamed"].includes(change);
    // Of a module that is not found, tsc reports no single name.
    if (lacksModule(error) && usualPaths.has(plain(symbol ?? "")) && isWithin(own, paths[0])) return true;
    if (isOfName) return ["name", "member"].includes(kind) && paths.some((path) => (kind === "name" ? [own] : all).some((outer) => isWithin(path, outer)));
    const isOwed = kind === "whole" && ["added", "now-required", "generics", "abstract"].includes(change);
    // A private type is taken apart at only some of its uses.
    const innermost = within?.split(".").at(-1);
    if (innermost && paths.some((path) => path.startsWith("~") && path.split(".").includes(innermost))) return true;
    return paths.some((path) => all.some((outer) => isWithin(path, outer) || (isOwed && path === parent(outer))));
  };
  const breaking = findings.filter(({ severity }) => severity === "breaking");
  const near = indexed([...witnesses, ...sought]);
  const keysOf = (/** @type {Placed} */ finding) =>
    [...finding.paths.all, ...oldPlaces(finding), ...finding.paths.all.map(parent), finding.within?.split(".").at(-1) ?? "", ...NO_MODULE];
  const proven = new Set(written.flatMap(({ paths }) => paths));
  const unproven = breaking.filter((finding) => !proven.has(finding.paths.own) && !keysOf(finding).some((key) => near(key).some((witness) => shows(witness, finding))));
  const unimported = new Set(evidence.unimported);
  /** Why a finding without a witness is counted apart, if it is. @param {Placed} finding */
  const excuse = ({ rule, location }) => {
    if (unimported.has(location?.file.replace(/(\/__init__)?\.pyi?$/, "") ?? "")) return UNIMPORTED;
    // Python tells classes apart by their bases, and TypeScript does not.
    return UNSEEN.has(rule) || (rule === "base-removed" && !evidence.unimported) ? rule : "";
  };
  const wrong = unproven.filter((finding) => !excuse(finding));

  /** Gives the test whether one of these findings is at, above or below a witness. @param {Placed[]} told */
  const toldBy = (told) => {
    const [focus, places, rules] = [new Focus(told.flatMap(({ paths }) => paths.all)), new Set(told.flatMap(oldPlaces)), new Set(told.map(({ rule }) => rule))];
    // A package that has lost all its declarations has that as its one finding.
    const hasLostAll = told.some(({ rule, symbol }) => rule === "types-lost" && !symbol);
    return (/** @type {Witness} */ { paths, declared, error }) =>
      hasLostAll ||
      (lacksModule(error) && rules.has("deep-import-lost")) ||
      declared.some((place) => places.has(either(place))) ||
      focus.covers(paths.flatMap((path) => [path, usualPaths.get(path) ?? path]));
  };
  const [isAlarmed, isTold] = [findings.filter(({ severity }) => ["breaking", "risky"].includes(severity)), findings].map(toldBy);
  // A callback that misses a member of its parameter may only have been given another parameter in that place.
  const shifted = new Set(breaking.filter(({ change, message }) => message.startsWith("The parameter") && ["added", "removed"].includes(change)).flatMap(({ paths }) => paths.all.map(parent)));
  // Where only pyright objects to a program that was also run, Python still imports the name.
  const stillImport = new Set(witnesses.filter(({ runs, error }) => runs && error.startsWith("report")).map(({ code }) => code));
  const isGone = (/** @type {Witness} */ { kind, error, paths, code }) =>
    GONE.test(error) && ((kind === "name" && !stillImport.has(code)) || (kind === "member" && blames(error, paths[0]))) && !paths.some((path) => shifted.has(parent(parent(path))));
  const gone = witnesses.filter(isGone);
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
    unproven: unproven.filter((finding) => ["", UNIMPORTED].includes(excuse(finding))),
    unseen: unproven.map(excuse).filter(Boolean),
    lost: lost.size,
    missed: [...lost.values()].filter((ways) => !ways.some(isAlarmed)).map(([first]) => first),
    silent: witnesses.filter((witness) => !isGone(witness) && !isTold(witness)),
    isBlocked: !report.gate.passed,
    isBlockedWrongly: !report.gate.passed && breaking.length === wrong.length,
  };
}

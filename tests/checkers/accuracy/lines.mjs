// Takes what a checker rejects before and after an upgrade and the report of `impact`, and gives where they agree.

/** @import { Rejections } from "./rejections.mjs" */

/** @typedef {{ file: string, line: number }} Place */
/** @typedef {{ findings: { rule: string, message: string, uses: (Place & { verdict: string })[] }[] }} Impact */
/** @typedef {Place & { message: string, verdict?: string }} Line */

/** A line with several verdicts has the first of these. Any other verdict comes after them. */
const VERDICTS = ["breaks", "risky", "check"];

/** @param {Place} place */
const keyOf = ({ file, line }) => `${file}:${line}`;

/** The first one for each line. @param {Line[]} all */
function byLine(all) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const one of all) if (!lines.has(keyOf(one))) lines.set(keyOf(one), one);
  return lines;
}

/** Whether a comment hides the line's errors from the checker. @param {Place} place @param {string[]} source */
function isSilenced({ file, line }, source) {
  if (file.endsWith(".py")) return /#\s*(type|pyright):\s*ignore/.test(source[line - 1]);
  const above = source.slice(0, line - 1);
  const comments = above.slice(Math.max(0, above.findLastIndex((text) => !/^\s*(\/\/|$)/.test(text))));
  return comments.some((text) => /@ts-(ignore|expect-error)/.test(text)) || above.some((text) => /^\s*\/\/\s*@ts-nocheck/.test(text));
}

/** Whether a Python line is an import that has a fallback, which pyright rejects though it breaks nothing. @param {Place} place @param {string[]} source */
function hasFallback({ file, line }, source) {
  const indent = (/** @type {string} */ text) => text.search(/\S/);
  const isOuter = (/** @type {string} */ text) => /^\s*[^\s#]/.test(text) && indent(text) < indent(source[line - 1]);
  const [opening, closing] = [source.slice(0, line).findLast(isOuter), source.slice(line).find(isOuter)];
  return file.endsWith(".py") && /^\s*(from|import) /.test(source[line - 1]) && /^\s*try:/.test(opening ?? "") && /^\s*except\b.*(Import|ModuleNotFound)Error/.test(closing ?? "");
}

/** @param {Impact} impact @param {Rejections} rejections @param {(file: string) => string[]} sourceOf */
export function compare({ findings }, { before, after }, sourceOf) {
  const uses = findings.flatMap(({ rule, message, uses }) => uses.map((use) => ({ ...use, message: `[${rule}] ${message}` })));
  const said = byLine([...VERDICTS.flatMap((verdict) => uses.filter((use) => use.verdict === verdict)), ...uses]);
  const rejectedBefore = byLine(before);
  const rejected = byLine(after.filter((one) => !rejectedBefore.has(keyOf(one)) && !hasFallback(one, sourceOf(one.file))));

  const isReal = (/** @type {Line} */ one) => rejected.has(keyOf(one));
  const isHidden = (/** @type {Line} */ one) => rejectedBefore.has(keyOf(one)) || isSilenced(one, sourceOf(one.file));
  const [breaks, risky, check] = VERDICTS.map((verdict) => [...said.values()].filter((one) => one.verdict === verdict));
  return {
    found: breaks.filter(isReal),
    missed: [...rejected].map(([key, one]) => ({ ...one, verdict: said.get(key)?.verdict })).filter(({ verdict }) => verdict !== "breaks"),
    wrong: breaks.filter((one) => !isReal(one) && !isHidden(one)),
    apart: breaks.filter((one) => !isReal(one) && isHidden(one)),
    risky,
    riskyReal: risky.filter(isReal),
    check,
    checkReal: check.filter(isReal),
  };
}

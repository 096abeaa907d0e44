// Takes two releases, and prints as JSON the small programs that compile against the old one and not against the new.
//
//     node witnesses.mjs OLD NEW CACHE

import { errors } from "./compiler.mjs";
import { install } from "./install.mjs";
import { Api } from "./names.mjs";
import { Printer } from "./printer.mjs";
import { HELPERS, Uses } from "./uses.mjs";

/** @import { Use } from "./uses.mjs" */
/** @typedef {{ witnesses: (Use & { error: string })[], usualPaths: [string, string][], tried: number }} Evidence */

const [older, newer, cache] = process.argv.slice(2);
const [old, next] = [older, newer].map((spec) => install(spec, cache));
const [oldApi, newApi] = [old, next].map((release) => new Api(release));
if (oldApi.names.length === 0) throw new Error(`tsc finds no declarations in ${older}`);

const oldNames = new Set(oldApi.names.map(({ code }) => code));
const shared = new Set(newApi.names.map(({ code }) => code).filter((code) => oldNames.has(code)));
const printer = new Printer(oldApi, shared);
const uses = new Uses(printer).all;
// What the new release's own types lead to as well needs no compiling.
const unchanged = new Set(new Uses(new Printer(newApi, shared)).all.map(({ code }) => code));
const doubtful = uses.filter(({ code, kind }) => kind === "name" || !unchanged.has(code));

const header = [HELPERS, ...oldApi.imports.values()];
const onNew = errors(next, header, doubtful.map(({ code }) => code));
const failing = doubtful.flatMap((use, at) => (onNew.has(at) ? [{ ...use, error: onNew.get(at) ?? "" }] : []));
const onOld = errors(old, header, failing.map(({ code }) => code));

const firstPaths = new Map(oldApi.names.toReversed().map(({ path, symbol }) => [symbol, path]));
/** @type {Evidence} */
const evidence = {
  witnesses: failing.filter((_, at) => !onOld.has(at)),
  usualPaths: oldApi.names.map(({ path, symbol }) => [path, printer.named.get(symbol)?.path ?? firstPaths.get(symbol) ?? path]),
  tried: uses.length,
};
console.log(JSON.stringify(evidence));

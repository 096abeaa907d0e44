// Takes two releases, and prints as JSON the small programs that compile against the old one and not against the new.
//
//     node witnesses.mjs OLD NEW CACHE import|require [PATH...]
//
// With paths, it writes only the programs that use those, and more of them.

import { errors } from "./compiler.mjs";
import { install } from "./install.mjs";
import { Api } from "./names.mjs";
import { Focus } from "./paths.mjs";
import { Printer } from "./printer.mjs";
import { HELPERS, Uses } from "./uses.mjs";

/** @import { Use } from "./uses.mjs" */
/** @typedef {{ witnesses: (Use & { error: string })[], usualPaths: [string, string][], tried: number, unimported?: string[] }} Evidence `unimported` are the Python modules that do not load here. */

const [older, newer, cache, loading, ...paths] = process.argv.slice(2);
const [old, next] = [older, newer].map((spec) => install(spec, cache));
const focus = new Focus(paths);
const [oldApi, newApi] = [old, next].map((release) => new Api(release, loading === "require", focus));
if (oldApi.names.length === 0 && loading === "import") throw new Error(`tsc finds no declarations in ${older}`);

const oldNames = new Set(oldApi.names.map(({ code }) => code));
// A global type that the package only adds to is there without it.
const addedTo = oldApi.names.filter(({ code, symbol }) => code === symbol.name && oldApi.isOfOthers(symbol));
const shared = new Set([...newApi.names, ...addedTo].map(({ code }) => code).filter((code) => oldNames.has(code)));
const printer = new Printer(oldApi, shared, paths.length > 0);
const uses = new Uses(printer, focus).all;
// What the new release's own types lead to as well needs no compiling.
const unchanged = new Set(paths.length ? [] : new Uses(new Printer(newApi, shared, false), focus).all.map(({ code }) => code));
const doubtful = uses.filter(({ code, kind }) => kind === "name" || !unchanged.has(code));

const header = [HELPERS, ...oldApi.imports.values()];
const onNew = errors(next, header, doubtful.map(({ code }) => code));
// A dependency's file that has moved is no fault of the release.
const isFailure = (/** @type {string} */ error) => error && !error.startsWith("TS2307: Cannot find module './node_modules");
const failing = doubtful.map((use, at) => ({ ...use, error: onNew.get(at) ?? "" })).filter(({ error }) => isFailure(error));
const onOld = errors(old, header, failing.map(({ code }) => code));

const firstPaths = new Map(oldApi.names.toReversed().map(({ path, symbol }) => [symbol, path]));
/** @type {Evidence} */
const evidence = {
  witnesses: failing.filter((_, at) => !onOld.has(at)),
  usualPaths: oldApi.names.map(({ path, symbol }) => [path, printer.named.get(symbol)?.path ?? firstPaths.get(symbol) ?? path]),
  tried: uses.length,
};
console.log(JSON.stringify(evidence));

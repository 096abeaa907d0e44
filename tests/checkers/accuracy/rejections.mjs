// Takes a published program and an upgrade, and prints as JSON what tsc rejects before and after it.
//
//     node rejections.mjs FOLDER PROGRAM SOURCES OLD NEW [ALSO...]
//
// The program's files are left in FOLDER/program.

import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { npm, parse } from "./install.mjs";

/** @typedef {{ file: string, line: number, message: string }} Rejection */
/** @typedef {{ files: string[], before: Rejection[], after: Rejection[] }} Rejections */

/** A package comes without the dependencies of its tests. */
const TEST = /(^|\/)(tests?|__\w+__)\/|\.(test|spec|typetest)\.tsx?$/;

const [folder, own, sources, old, fresh, ...also] = process.argv.slice(2);
const [program, packages] = [join(folder, "program"), join(folder, "node_modules")];

/** @param {string} path */
const manifestIn = (path) => JSON.parse(readFileSync(join(path, "package.json"), "utf8"));

/**
 * What is installed already stays, so a package that needs another release keeps a copy of its own.
 * @param {string} release @param {Record<string, string>} needed What the program itself asks for.
 */
function installWith(release, needed) {
  const { name, version } = parse(release);
  const named = Object.fromEntries([own, release, ...also].map(parse).map((one) => [one.name, one.version]));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { ...needed, ...named } }));
  // An upgrade often leaves the range of some peer.
  npm(folder, "--force");
  const installed = manifestIn(join(packages, name)).version;
  if (installed !== version) throw new Error(`npm installed ${installed} in place of ${release}`);
}

/** @param {string[]} files @param {string[]} declarations @returns {Rejection[]} */
function rejections(files, declarations) {
  const roots = [...files, ...declarations].map((file) => join(program, file));
  const compiled = ts.createProgram(roots, {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    experimentalDecorators: true,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    customConditions: ["node"],
    typeRoots: [join(dirname(folder), "node_modules/@types")],
    types: ["node"],
  });
  return roots.slice(0, files.length).flatMap((path) => {
    const file = /** @type {ts.SourceFile} */ (compiled.getSourceFile(path));
    return [...compiled.getSyntacticDiagnostics(file), ...compiled.getSemanticDiagnostics(file)].map((error) => ({
      file: relative(program, path),
      line: file.getLineAndCharacterOfPosition(error.start ?? 0).line + 1,
      message: `TS${error.code}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`,
    }));
  });
}

installWith(old, {});
cpSync(join(packages, parse(own).name), program, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
const { dependencies = {} } = manifestIn(program);
installWith(old, dependencies);
const all = sources
  .split(",")
  .flatMap((source) => (/\.tsx?$/.test(source) ? source : readdirSync(join(program, source), { recursive: true }).map((file) => join(source, String(file)))))
  .filter((file) => /\.tsx?$/.test(file) && !TEST.test(file))
  .sort();
const [files, declarations] = [all.filter((file) => !file.endsWith(".d.ts")), all.filter((file) => file.endsWith(".d.ts"))];
const before = rejections(files, declarations);
installWith(fresh, dependencies);
const after = rejections(files, declarations);
rmSync(packages, { recursive: true });
console.log(JSON.stringify({ files, before, after }));

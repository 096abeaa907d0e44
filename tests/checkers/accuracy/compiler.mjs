// Takes an installed release and the text of a program, and gives what tsc makes of them.

import { dirname, join } from "node:path";
import ts from "typescript";

/** @import { Installed } from "./install.mjs" */

/** @type {Map<string, ts.SourceFile | undefined>} */
const parsed = new Map();

/** @param {Installed} release @param {string} text */
export function compile({ name, folder }, text) {
  const main = join(folder, "main.ts");
  /** @type {ts.CompilerOptions} */
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    customConditions: ["node"],
    typeRoots: [folder, dirname(folder)].map((outer) => join(outer, "node_modules/@types")),
    types: ["node", ...(name.startsWith("@types/") ? [name.slice("@types/".length)] : [])],
  };
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (path, language) => {
    if (path === main) return ts.createSourceFile(path, text, language);
    if (!parsed.has(path)) parsed.set(path, read(path, language));
    return parsed.get(path);
  };
  const program = ts.createProgram([main], options, host);
  return { program, file: /** @type {ts.SourceFile} */ (program.getSourceFile(main)) };
}

/**
 * The first error of each line that has one, by its index.
 * @param {Installed} release @param {string[]} header @param {string[]} lines
 */
export function errors(release, header, lines) {
  const { program, file } = compile(release, [header.join(" "), ...lines].join("\n"));
  const [malformed] = program.getSyntacticDiagnostics(file);
  const indexOf = (/** @type {ts.Diagnostic} */ error) => file.getLineAndCharacterOfPosition(error.start ?? 0).line - 1;
  if (malformed) throw new Error(`a generated line does not parse: ${lines[indexOf(malformed)]}`);
  /** @type {Map<number, string>} */
  const found = new Map();
  for (const error of program.getSemanticDiagnostics(file).toReversed()) {
    found.set(indexOf(error), `TS${error.code}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`);
  }
  return found;
}

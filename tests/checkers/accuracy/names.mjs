// Takes an installed release, and gives each name that a program can import from it, as tsc sees them.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { compile } from "./compiler.mjs";

/** @import { Installed } from "./install.mjs" */
/** @import { Focus } from "./paths.mjs" */
/** @typedef {{ path: string, code: string, symbol: ts.Symbol }} Name `path` is as sdkdrift writes it, `code` as a program does. */

/** Namespaces may export each other in circles. */
const MOST_VISITS = 8;
const { Alias, ClassMember, EnumMember, Module, TypeParameter } = ts.SymbolFlags;

/** @param {unknown} target @returns {string[]} */
function pathsIn(target) {
  return typeof target === "string" ? [target] : Object.values(target ?? {}).flatMap(pathsIn);
}

/** The keys of `exports`, with each pattern filled in. @param {string} home */
function subpaths(home) {
  const { exports } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  const files = () => readdirSync(home, { recursive: true }).map((file) => `./${file}`);
  const listed = Object.entries(exports ?? {}).filter(([key]) => key.startsWith("./"));
  const keys = listed.flatMap(([key, target]) => {
    if (!key.includes("*")) return [key];
    return pathsIn(target).flatMap((pattern) => {
      const [before, after = ""] = pattern.split("*");
      const matches = files().filter((file) => file.startsWith(before) && file.endsWith(after) && /\.[cm]?[jt]s$/.test(file));
      return matches.map((file) => key.replace("*", file.slice(before.length, file.length - after.length)));
    });
  });
  const imported = keys.map((key) => key.slice(1).replace(/\.d\.([cm]?)ts$/, ".$1js"));
  return [...new Set(["", ...imported.filter((key) => !/\.(d|json)$/.test(key))])];
}

/** @param {ts.Node} node @returns {ts.Node | undefined} */
const literalIn = (node) => (ts.isStringLiteral(node) ? node : ts.forEachChild(node, literalIn));

/** @param {ts.Symbol} symbol */
export function isInternal(symbol) {
  const isTagged = (/** @type {ts.Node} */ node) => ts.getJSDocTags(node).some((tag) => tag.tagName.text === "internal");
  return symbol.declarations?.every(isTagged) ?? false;
}

export class Api {
  /** @type {Name[]} Shortest first. */
  names = [];
  /** @type {Map<string, string>} The statement that imports each module, by the name that it binds. */
  imports = new Map();

  /** @param {Installed} release @param {boolean} isRequired Whether programs load it with `require`. @param {Focus} focus Its paths are listed however many lead to the same. */
  constructor(release, isRequired, focus) {
    this.focus = focus;
    this.isRequired = isRequired;
    this.home = join(release.folder, "node_modules", release.name) + "/";
    const name = release.name.replace(/^@types\/(.*)__/, "@$1/").replace(/^@types\//, "");
    const specifiers = subpaths(this.home).map((subpath) => name + subpath);
    const statements = specifiers.map((one, at) => (isRequired ? `import _${at} = require("${one}");` : `import "${one}";`));
    const { program, file } = compile(release, statements.join("\n"));
    this.program = program;
    this.checker = program.getTypeChecker();
    const literals = file.statements.map((statement) => /** @type {ts.StringLiteral} */ (literalIn(statement)));
    // These are the package's own modules, and those of others that it adds to.
    const own = program.getSourceFiles().filter((source) => this.#isAtHome(source));
    const declared = own.flatMap((source) => source.statements.filter(ts.isModuleDeclaration).map((module) => module.name));
    literals.push(...declared.filter(ts.isStringLiteral).filter((module) => !/^\.|\*/.test(module.text)));
    const modules = [...new Map(literals.map((literal) => [literal.text, this.checker.getSymbolAtLocation(literal)]))];
    const roots = modules.flatMap(([specifier, module]) => (module ? this.#root(name, specifier, module) : []));
    const globals = this.checker.getSymbolsInScope(file, ts.SymbolFlags.Value | ts.SymbolFlags.Type | Module);
    const prefix = modules[0][1] ? "global." : "";
    for (const symbol of globals.filter((symbol) => this.isOwn(symbol) && !symbol.name.startsWith('"'))) {
      roots.push({ path: prefix + symbol.name, code: symbol.name, symbol });
    }
    this.#list(roots);
  }

  /** @param {ts.Symbol | undefined} symbol */
  isOwn(symbol) {
    return (symbol?.declarations ?? []).some((node) => this.#isAtHome(node.getSourceFile()));
  }

  /** Whether another package or the language declares it too. @param {ts.Symbol} symbol */
  isOfOthers(symbol) {
    return (symbol.declarations ?? []).some((node) => !this.#isAtHome(node.getSourceFile()));
  }

  /** @param {ts.Symbol | undefined} symbol */
  placesOf(symbol) {
    return (symbol?.declarations ?? []).map((node) => {
      const source = node.getSourceFile();
      return `${source.fileName.slice(this.home.length)}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    });
  }

  /** @param {ts.SourceFile} source */
  #isAtHome({ fileName }) {
    return fileName.startsWith(this.home) && !fileName.includes("node_modules/", this.home.length);
  }

  /** @param {string} name @param {string} specifier @param {ts.Symbol} module @returns {Name[]} */
  #root(name, specifier, module) {
    const below = `${specifier}/`.startsWith(`${name}/`) ? specifier.slice(name.length + 1) : specifier;
    const path = below.replace(/\.[cm]?[jt]s$/, "").replaceAll("/", ".");
    const code = `$${specifier.replace(/\W/g, (character) => `$${character.charCodeAt(0)}`)}`;
    const assigned = module.exports?.get(ts.InternalSymbolName.ExportEquals);
    const from = JSON.stringify(specifier);
    this.imports.set(code, assigned || this.isRequired ? `import ${code} = require(${from});` : `import * as ${code} from ${from};`);
    return [{ path, code, symbol: assigned ?? module }];
  }

  /** @param {Name[]} pending */
  #list(pending) {
    /** @type {Map<ts.Symbol, number>} */
    const visits = new Map();
    for (const { path, code, symbol: exported } of pending) {
      const target = exported.flags & Alias ? this.checker.getAliasedSymbol(exported) : exported;
      const symbol = this.checker.getMergedSymbol(target);
      if (isInternal(symbol)) continue;
      const isAssigned = exported.name === ts.InternalSymbolName.ExportEquals;
      const within = (/** @type {string} */ name) => (path ? `${path}.${name}` : name);
      this.names.push({ path: isAssigned ? within(symbol.name) : path, code, symbol });
      visits.set(symbol, (visits.get(symbol) ?? 0) + 1);
      const isRoot = this.imports.has(code) && !code.endsWith("_default");
      const isWanted = isRoot || this.focus.ways.has(path) || (visits.get(symbol) ?? 0) <= MOST_VISITS;
      if (!(symbol.flags & Module) || !this.isOwn(symbol) || !isWanted) continue;
      const isOfOthers = this.isOfOthers(symbol);
      for (const inner of this.checker.getExportsOfModule(symbol)) {
        if (isOfOthers && !this.isOwn(this.checker.getMergedSymbol(inner))) continue;
        if (inner.flags & (ClassMember | EnumMember | TypeParameter) && inner.name !== "default") continue;
        const isDefault = isRoot && !this.isRequired && inner.name === "default";
        if (isDefault) this.imports.set(`${code}_default`, `import ${code}_default from ${/".*"/.exec(this.imports.get(code) ?? "")};`);
        if (/^[\w$]+$/.test(inner.name)) pending.push({ path: within(inner.name), code: `${code}${isDefault ? "_" : "."}${inner.name}`, symbol: inner });
      }
    }
  }
}

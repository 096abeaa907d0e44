// Takes the API of a release, and gives a small program for each way to use it: every name is imported, every result
// read, and every parameter given each kind of value that it takes.

import ts from "typescript";
import { isInternal } from "./names.mjs";
import { arms, flipped, keyOf } from "./printer.mjs";

/** @import { Flow, Generics, Printer } from "./printer.mjs" */
/** @import { Name } from "./names.mjs" */
/** @import { Focus } from "./paths.mjs" */
/**
 * @typedef {object} Use
 * @property {string[]} paths What it uses, as sdkdrift may call that. One that starts with `~` lies in a private type.
 * @property {"name" | "member" | "whole" | "value"} kind Whether it needs only a name or a member to be there, needs
 *   what it leaves out to be optional, or needs a type.
 * @property {string} code
 * @property {boolean} [runs] Whether Python runs it too.
 * @property {string[]} declared Where the name or member is declared, as `file:line`.
 */
/**
 * @typedef {object} Place
 * @property {string[]} paths
 * @property {Generics} generics
 * @property {(code: string) => string} wrap Puts a statement where its names are in scope.
 * @property {ts.Type[]} entered The types on the way here.
 * @property {number} spelled How many of those are public, and were taken apart only for a finding.
 * @property {{ left: number }} budget Shared by all that lies within one member.
 */

export const HELPERS = "declare function some<T>(): T; declare function awaited<T>(value: T): Awaited<T>;";
const DEEPEST = 5;
const USES_OF_A_MEMBER = 400;
/** On the way to a finding and within it, the programs go this many times as far. */
const FURTHER = 3;
const MOST_LITERALS = 100;
const LONGEST_CONTEXT = 2000;
const ANYTHING = "some<never>()";
const { Class, Enum, Interface, Optional, Type, TypeAlias, Value } = ts.SymbolFlags;
const ABSENT = ts.TypeFlags.Null | ts.TypeFlags.Undefined | ts.TypeFlags.Void;

/** @param {ts.Symbol} member */
const modifiers = (member) => (member.valueDeclaration ? ts.getCombinedModifierFlags(member.valueDeclaration) : 0);
/** @param {Place} place @param {string} name @returns {Place} */
const inside = (place, name) => ({ ...place, paths: place.paths.map((path) => `${path}.${name}`) });
/** @param {Place} place @param {(code: string) => string} wrap @returns {Place} */
const wrapped = (place, wrap) => ({ ...place, wrap: (code) => place.wrap(wrap(code)) });

export class Uses {
  /** @type {Use[]} */
  all = [];
  /** @type {Record<Flow, Set<ts.Symbol>>} The public types that values reach. */
  #reached = { in: new Set(), out: new Set() };
  /** @type {[Name, Flow][]} */
  #pending = [];
  /** @type {Record<Flow, Set<ts.Symbol>>} The private types that were taken apart. */
  #opened = { in: new Set(), out: new Set() };

  /** @param {Printer} printer @param {Focus} focus If it has paths, only their uses are kept. */
  constructor(printer, focus) {
    this.focus = focus;
    this.printer = printer;
    this.checker = printer.checker;
    printer.api.names.forEach((name) => this.#name(name));
    const own = [...printer.named.values()].filter(({ symbol }) => printer.api.isOwn(symbol));
    own.filter(({ symbol }) => symbol.flags & Value).forEach((name) => this.#value(name));
    this.#drain();
    // A type that nothing reaches may be used either way.
    const unused = own.filter(({ symbol }) => !this.#reached.in.has(symbol) && !this.#reached.out.has(symbol));
    unused.forEach(({ symbol }) => (this.#reach(symbol, "in"), this.#reach(symbol, "out")));
    this.#drain();
  }

  /** @param {Place} place @param {Use["kind"]} kind @param {string} code @param {ts.Symbol} [used] */
  #add({ paths, wrap, budget }, kind, code, used) {
    budget.left -= 1;
    if (this.focus.paths.size === 0 || this.focus.covers(paths)) this.all.push({ paths, kind, code: `{ ${wrap(code)} }`, declared: this.printer.api.placesOf(used) });
  }

  /** @param {string} path @returns {Place} */
  #start(path) {
    return { paths: [path], generics: new Map(), wrap: (code) => code, entered: [], spelled: 0, budget: { left: USES_OF_A_MEMBER } };
  }

  /** @param {ts.Symbol} symbol */
  #typeParameters(symbol) {
    const node = symbol.declarations?.find((node) => ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node) || ts.isTypeAliasDeclaration(node));
    return node?.typeParameters ?? [];
  }

  /** @param {Name} name */
  #name({ path, code, symbol }) {
    const from = /^import (?:\* as \S+ from|\S+ = require\() ?(".*")/.exec(this.printer.api.imports.get(code) ?? "")?.[1];
    if (from) this.#add(this.#start(path), "name", `type _ = typeof import(${from});`);
    if (symbol.flags & Value) this.#add(this.#start(path), "name", `${code}${symbol.flags & Enum ? this.#firstValue(symbol) : ""};`, symbol);
    if (!(symbol.flags & Type)) return;
    const all = this.#typeParameters(symbol);
    const counts = new Set([all.filter((parameter) => !parameter.default).length, all.length]);
    for (const count of counts) {
      const given = count ? `<${Array(count).fill("any").join(", ")}>` : "";
      this.#add(this.#start(path), "name", `type _ = ${code}${given};`, symbol);
    }
  }

  /** A constant enum is no value by itself. @param {ts.Symbol} symbol */
  #firstValue(symbol) {
    const [first] = symbol.exports?.values() ?? [];
    return symbol.flags & ts.SymbolFlags.ConstEnum && first ? `[${keyOf(first)}]` : "";
  }

  /** @param {Name} name */
  #value({ path, code, symbol }) {
    this.#reach(symbol, symbol.flags & Class ? "out" : undefined);
    // The value of a constant may change.
    const type = this.checker.getTypeOfSymbol(symbol);
    if (symbol.flags & Value & ~ts.SymbolFlags.ValueModule) this.#read(code, type.isLiteral() ? this.checker.getBaseTypeOfLiteralType(type) : type, this.#start(path));
  }

  /** @param {ts.Symbol} symbol @param {Flow} [flow] */
  #reach(symbol, flow) {
    const name = this.printer.named.get(symbol);
    if (!flow || !name || !(symbol.flags & (Class | Interface | TypeAlias)) || this.#reached[flow].has(symbol)) return;
    this.#reached[flow].add(symbol);
    if (this.printer.api.isOwn(symbol)) this.#pending.push([name, flow]);
  }

  /** Notes the public types in one that is not taken apart. @param {ts.Type} type @param {Flow} flow */
  #mention(type, flow, depth = 0) {
    const heads = this.printer.heads(type);
    heads.forEach(({ symbol }) => this.#reach(symbol, flow));
    if (depth === DEEPEST) return;
    const parts = [...heads.flatMap(({ given }) => given)];
    if (!heads.some(({ symbol }) => this.printer.named.has(symbol))) {
      parts.push(...(type.isIntersection() ? type.types : arms(type).filter((arm) => arm !== type)));
      if (this.checker.isTupleType(type)) parts.push(...this.checker.getTypeArguments(/** @type {ts.TypeReference} */ (type)));
      if (type.flags & ts.TypeFlags.Instantiable) parts.push(this.checker.getBaseConstraintOfType(type) ?? this.checker.getAnyType());
      for (const call of type.getCallSignatures()) {
        this.printer.parameters(call).forEach((parameter) => this.#mention(parameter.type, flipped(flow), depth + 2 > DEEPEST ? DEEPEST : depth + 2));
      }
    }
    parts.forEach((part) => this.#mention(part, flow, depth + 1));
  }

  #drain() {
    for (const [{ path, code, symbol }, flow] of this.#pending) {
      const type = this.checker.getDeclaredTypeOfSymbol(symbol);
      const variables = this.#typeParameters(symbol).map((node) => this.checker.getTypeAtLocation(node));
      const [place, given] = this.#generic(this.#start(path), variables);
      const whole = code + given;
      if (given) this.#add(place, "whole", `type _ = ${whole};`);
      const { thisType } = /** @type {ts.InterfaceType} */ (type);
      if (thisType) place.generics.set(thisType, whole);
      // An alias of another public type has no members of its own.
      const isOwn = !this.printer.heads(type).some((head) => head.symbol !== symbol && this.printer.nameOf(head.symbol));
      if (flow === "out") this.#read(`some<${whole}>()`, type, place, isOwn, symbol.flags & Class ? whole : undefined);
      else if (!(symbol.flags & Class) || this.#isData(type)) this.#write((value) => `const _: ${whole} = ${value};`, type, place, isOwn, whole);
      for (const base of type.isClassOrInterface() ? this.checker.getBaseTypes(type) : []) {
        this.printer.heads(base).forEach(({ symbol }) => this.#reach(symbol, flow));
        if (flow === "out") this.#add(place, "whole", `const _: ${this.printer.print(base, flow, place.generics)} = some<${whole}>();`);
      }
    }
    this.#pending = [];
  }

  /** @param {ts.Type} type */
  #isData(type) {
    return !type.getProperties().some((member) => member.flags & ts.SymbolFlags.Method);
  }

  /** Gives a place with these type parameters in scope, and them as arguments. @param {Place} place @param {readonly ts.Type[]} variables @returns {[Place, string]} */
  #generic(place, variables) {
    const generics = new Map(place.generics);
    const names = variables.map((variable, at) => (generics.set(variable, `T${place.generics.size + at}`), generics.get(variable)));
    if (variables.length === 0) return [{ ...place, generics }, ""];
    const declared = variables.map((variable, at) => {
      const node = variable.symbol?.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
      const bound = node && (place.generics.size ? variable.getConstraint() : this.checker.getTypeFromTypeNode(node));
      return bound ? `${names[at]} extends ${this.printer.print(bound, "in", generics)}` : names[at];
    });
    return [wrapped({ ...place, generics }, (code) => `(<${declared.join(", ")},>() => { ${code} });`), `<${names.join(", ")}>`];
  }

  /** The private declarations of a type that no use has gone into yet. @param {ts.Type} type @param {Flow} flow */
  #unopened(type, flow) {
    const symbols = this.printer.heads(type).map(({ symbol }) => symbol);
    return symbols.filter((symbol) => this.printer.api.isOwn(symbol) && !this.printer.named.has(symbol) && !this.#opened[flow].has(symbol));
  }

  /** Whether a type is taken apart here. Each private one is at least once. @param {ts.Type} type @param {Flow} flow @param {Place} place */
  #opens(type, flow, { entered, budget, wrap, paths }) {
    const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.Union) && !(type.flags & ts.TypeFlags.Boolean);
    const isBranded = type.isIntersection() && type.types.some((part) => !(part.flags & ts.TypeFlags.Object));
    const reach = this.focus.covers(paths) ? FURTHER : 1;
    const hasRoom = budget.left > USES_OF_A_MEMBER * (1 - reach) && entered.length < DEEPEST * reach && !entered.includes(type);
    const parts = [type, ...(type.isUnion() ? arms(type) : []), ...this.printer.heads(type).flatMap(({ given }) => given)];
    const isNew = () => wrap("").length < LONGEST_CONTEXT && parts.some((part) => this.#unopened(part, flow).length > 0);
    return isObject && !isBranded && !this.checker.isTupleType(type) && (hasRoom || (isNew() && !entered.includes(type)));
  }

  /** Whether a type is used only by its name. That may mean something else in the new release. @param {ts.Type} type @param {Place} place */
  #staysNamed(type, { paths, spelled }) {
    const isOwn = () => this.printer.heads(type).some(({ symbol }) => this.printer.api.isOwn(symbol) && !(symbol.flags & (Enum | ts.SymbolFlags.EnumMember)));
    return this.printer.isNamed(type) && !(spelled < FURTHER && this.focus.covers(paths) && isOwn());
  }

  /** The place within a type that is taken apart. A private one may be reported under its own name. @param {ts.Type} type @param {Flow} flow @param {Place} place @returns {Place} */
  #enter(type, flow, place) {
    const own = this.printer.heads(type).filter(({ symbol }) => this.printer.api.isOwn(symbol));
    const paths = [...new Set([...place.paths, ...own.map(({ symbol }) => this.#pathOf(symbol))])];
    if (type.isIntersection()) type.types.filter((part) => this.printer.isNamed(part)).forEach((part) => this.#mention(part, flow));
    const unopened = this.#unopened(type, flow);
    unopened.forEach((symbol) => this.#opened[flow].add(symbol));
    const entered = type.isUnion() ? place.entered : [...(unopened.length ? [] : place.entered), type];
    const spelled = place.spelled + Number(place.entered.length > 0 && this.printer.isNamed(type));
    return { ...place, paths, entered, spelled, budget: unopened.length ? { left: USES_OF_A_MEMBER } : place.budget };
  }

  /** @param {ts.Symbol} symbol */
  #pathOf(symbol) {
    return this.printer.named.get(symbol)?.path ?? `~${symbol.name}`;
  }

  /** A parameter's type is also known by the public alias that it is written with, which tsc may have resolved. @param {Place} place @param {{ name: string, written?: ts.Symbol }} parameter */
  #atParameter(place, { name, written }) {
    const alias = written && this.printer.named.get(written)?.path;
    const at = inside(place, name);
    return alias ? { ...at, paths: [...at.paths, alias] } : at;
  }

  /** The members that the package declares, each with its place. @param {ts.Type} type @param {Place} place */
  #members(type, place) {
    const isListed = (/** @type {ts.Symbol} */ member) =>
      keyOf(member) && member.name !== "prototype" && !(modifiers(member) & ts.ModifierFlags.Private) && !isInternal(member);
    const own = type.getProperties().filter((member) => isListed(member) && (!member.declarations?.length || this.printer.api.isOwn(member)));
    return own.filter((member) => member.flags & (ts.SymbolFlags.ClassMember | ts.SymbolFlags.EnumMember)).map((member) => {
      const parent = member.declarations?.[0]?.parent;
      const declaration = ts.findAncestor(parent, (node) => !(ts.isTypeLiteralNode(node) || ts.isIntersectionTypeNode(node) || ts.isParenthesizedTypeNode(node)));
      const holder = declaration && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (declaration));
      const symbol = holder && !ts.isParameter(holder.parent) && !ts.isPropertySignature(holder.parent) && this.checker.getSymbolAtLocation(holder);
      const paths = [...new Set([...place.paths, ...(symbol ? [this.#pathOf(symbol)] : [])])];
      const budget = place.entered.length === 1 ? { left: USES_OF_A_MEMBER } : place.budget;
      return { member, key: keyOf(member), type: this.checker.getTypeOfSymbol(member), place: inside({ ...place, paths, budget }, member.name) };
    });
  }

  /** What an array or a promise holds. @param {ts.Type} type @param {string[]} names */
  #held(type, names) {
    const head = this.printer.heads(type).at(-1);
    return head && names.includes(head.symbol.name) && !this.printer.api.isOwn(head.symbol) ? head.given[0] : undefined;
  }

  /**
   * Uses a value that the package gives.
   * @param {string} value @param {ts.Type} type @param {Place} outer
   * @param {boolean} isRoot Whether this is the type's own declaration. @param {string} [subclassed] Its name, if it is a class.
   * @returns {void}
   */
  #read(value, type, outer, isRoot = false, subclassed = undefined) {
    const printed = (/** @type {ts.Type} */ part) => this.printer.print(part, "out", outer.generics);
    const [element, promised] = [this.#held(type, ["Array", "ReadonlyArray"]), this.#held(type, ["Promise"])];
    const isClassItself = outer.entered.length > 0 && type.symbol?.flags & Value && this.printer.named.has(type.symbol);
    const isPublic = this.printer.heads(type).some(({ symbol }) => this.printer.named.has(symbol));
    if ((element || promised) && (isRoot || !isPublic) && this.#opens(type, "out", outer)) {
      this.#add(outer, "value", `const _: ${type.symbol.name}<unknown> = ${value};`);
      return this.#read(element ? `${value}![0]` : `awaited(${value}!)`, element ?? /** @type {ts.Type} */ (promised), this.#enter(type, "out", outer));
    }
    if (type.flags & ts.TypeFlags.Any && this.focus.covers(outer.paths)) this.#add(outer, "value", `const _: {} = ${value};`);
    // A package may have a promise of its own.
    const settled = !isRoot && !promised && this.focus.covers(outer.paths) && type.getProperty("then") && this.checker.getAwaitedType(type);
    if (settled && settled !== type) this.#read(`awaited(${value}!)`, settled, outer);
    if (!this.#opens(type, "out", outer) || (!isRoot && (this.#staysNamed(type, outer) || isClassItself))) {
      this.#mention(type, "out");
      const literals = type.isUnion() ? type.types.filter((arm) => arm.isLiteral() && !(arm.flags & ts.TypeFlags.EnumLike)) : [];
      if (literals.length && literals.length < MOST_LITERALS) this.#add(outer, "value", literals.map((arm) => `${value} === ${printed(arm)};`).join(" "));
      return this.#add(outer, "value", `const _: ${isRoot ? this.printer.meaning(type, "out", outer.generics) : printed(type)} = ${value};`);
    }
    if (!isRoot && this.printer.isNamed(type)) this.#mention(type, "out");
    const place = this.#enter(type, "out", outer);
    if (type.isUnion()) return this.#readUnion(value, type, place);
    this.#add(place, "value", `const _: object = ${value};`);
    type.getCallSignatures().forEach((call, _, all) => this.#call(value, call, all.length > 1, place));
    const isClosed = (/** @type {ts.Declaration | undefined} */ node) =>
      node && ts.getCombinedModifierFlags(node) & (ts.ModifierFlags.Abstract | ts.ModifierFlags.NonPublicAccessibilityModifier);
    type.getConstructSignatures().forEach((call, _, all) => {
      const isForSubclasses = isClosed(type.symbol?.valueDeclaration) || isClosed(/** @type {ts.Declaration} */ (call.declaration));
      const at = type.symbol?.flags & Class ? inside(place, "constructor") : place;
      if (!isForSubclasses) return this.#call(`new (${value})`, call, all.length > 1, at);
      // Only a subclass can call it, and has no result to read.
      const subclass = wrapped(at, (code) => `abstract class _ extends ${value} { constructor() { ${code} } }`);
      this.#call("super", call, all.length > 1, subclass, false);
    });
    for (const index of this.checker.getIndexInfosOfType(type)) {
      const at = inside(place, `[${this.checker.typeToString(index.keyType)}]`);
      this.#read(`${value}[some<${printed(index.keyType)}>()]`, index.type, at);
    }
    for (const { member, key, type: own, place: at } of this.#members(type, place)) {
      const isProtected = modifiers(member) & ts.ModifierFlags.Protected;
      if (isProtected && !subclassed) continue;
      const within = isProtected ? wrapped(at, (code) => `abstract class _ extends ${subclassed} { $use() { ${code} } }`) : at;
      // Brackets would get past `protected`.
      const access = `${isProtected ? "this" : value}${/^[A-Za-z_$][\w$]*$/.test(member.name) ? `.${member.name}` : `[${key}]`}`;
      this.#add(within, "member", `${access};`, member);
      this.#read(access, own, within);
      const setter = member.declarations?.find(ts.isSetAccessorDeclaration);
      if (setter) this.#write((given) => `${access} = ${given};`, this.checker.getTypeAtLocation(setter.parameters[0]), within);
      else if (this.#isAssignable(member)) this.#add(within, "value", `${access} = ${ANYTHING};`);
    }
    if (subclassed) {
      const owed = type.getProperties().filter((member) => modifiers(member) & ts.ModifierFlags.Abstract);
      this.#add(place, "whole", `class _ extends ${subclassed} { ${owed.map((member) => `${keyOf(member)}: any;`).join(" ")} }`);
    }
  }

  /** @param {ts.Symbol} member */
  #isAssignable(member) {
    return member.flags & ts.SymbolFlags.Property && !(modifiers(member) & ts.ModifierFlags.Readonly);
  }

  /** Each arm is told from the others by its value, by its tag, or by being all that is not absent. @param {string} value @param {ts.UnionType} type @param {Place} place @returns {void} */
  #readUnion(value, type, place) {
    const all = arms(type);
    const present = all.filter((arm) => !(arm.flags & ABSENT));
    const printed = (/** @type {ts.Type} */ part) => this.printer.print(part, "out", place.generics);
    if (present.length === 1 && present[0] !== type) {
      this.#add(place, "value", `const _: ${all.map((arm) => (arm.flags & ABSENT ? printed(arm) : "{}")).join(" | ")} = ${value};`);
      return this.#read(`${value}!`, present[0], place);
    }
    this.#add(place, "value", `const _: ${all.map(printed).join(" | ")} = ${value};`);
    const name = `v${place.entered.length}_${value.length}`;
    for (const arm of present) {
      const tag = arm.getProperties().find((member) => keyOf(member) && this.checker.getTypeOfSymbol(member).isStringLiteral());
      if (arm.isStringLiteral() || arm.isNumberLiteral()) this.#add(place, "value", `${value} === ${printed(arm)};`);
      else if (!tag || this.#staysNamed(arm, place)) this.#mention(arm, "out");
      else {
        const test = `typeof ${name} === "object" && ${name} && ${keyOf(tag)} in ${name} && ${name}[${keyOf(tag)}] === ${printed(this.checker.getTypeOfSymbol(tag))}`;
        this.#read(name, arm, wrapped(place, (code) => `const ${name} = ${value}; if (${test}) { ${code} }`));
      }
    }
  }

  /** Calls one signature with its fewest arguments, and with each further one. @param {string} callee @param {ts.Signature} signature @param {boolean} isOverloaded @param {Place} outer */
  #call(callee, signature, isOverloaded, outer, hasResult = true) {
    const [place, given] = this.#generic(outer, (hasResult && signature.typeParameters) || []);
    const parameters = this.printer.parameters(signature);
    const typed = parameters.map(({ type }) => `some<${this.printer.print(type, "in", place.generics)}>()`);
    // An argument that fits anything keeps one parameter's change from failing the use of another.
    const others = isOverloaded || given ? typed : parameters.map(() => ANYTHING);
    const least = others.slice(0, parameters.findLastIndex(({ isOptional }) => !isOptional) + 1);
    const call = (/** @type {string[]} */ values, explicit = "") => `${callee}${explicit}(${values.join(", ")})`;
    this.#add(place, "whole", `${call(least)};`);
    if (given) this.#add(place, "whole", `${call(least, given)};`);
    // Its bounds may be beyond spelling.
    if (given) this.#add(place, "whole", `${call(least.map(() => ANYTHING), given.replace(/T\d+/g, "any"))};`);
    // No list of arguments may fit a rest parameter that is computed from a type parameter.
    const spread = given && signature.declaration && ts.hasRestParameter(/** @type {ts.SignatureDeclaration} */ (signature.declaration)) && this.#isComputed(signature.parameters.at(-1));
    const loose = [...least.slice(0, signature.parameters.length - 1).map(() => ANYTHING), "...some<any>()"];
    if (spread) this.#add(place, "whole", `${call(loose)};`);
    parameters.forEach((parameter, at) => {
      const put = (/** @type {string} */ value) => `${call([...others.slice(0, at), value, ...least.slice(at + 1)])};`;
      this.#write(put, parameter.type, this.#atParameter(place, parameter));
    });
    if (!hasResult) return;
    const guard = this.checker.getTypePredicateOfSignature(signature);
    if (guard?.type && guard.parameterIndex !== undefined) {
      const at = guard.parameterIndex;
      const test = call([...others.slice(0, at), "tested", ...least.slice(at + 1)]);
      const narrowed = `const _: ${this.printer.print(guard.type, "out", place.generics)} = tested;`;
      const isAssertion = guard.kind === ts.TypePredicateKind.AssertsIdentifier;
      const unknown = parameters[at].type.flags & ts.TypeFlags.Any ? "some<unknown>()" : typed[at];
      this.#add(place, "value", `const tested = ${unknown}; ${isAssertion ? `${test}; ${narrowed}` : `if (${test}) { ${narrowed} }`}`);
    }
    const [, holder, method] = /^(.*)(\.[\w$]+)$/.exec(callee) ?? [];
    if (guard?.type && guard.kind === ts.TypePredicateKind.This && method) {
      const narrowed = `const _: ${this.printer.print(guard.type, "out", place.generics)} = tested;`;
      this.#add(place, "value", `const tested = ${holder}; if (tested${method}(${least.join(", ")})) { ${narrowed} }`);
    }
    const result = signature.getReturnType();
    if (!(result.flags & ts.TypeFlags.Void)) this.#read(call(given ? typed : least), result, place);
    if (given && !(result.flags & ts.TypeFlags.Void)) this.#read(call(least, given), result, place);
    if (spread && !(result.flags & ts.TypeFlags.Void)) this.#read(call(loose), result, place);
  }

  /** @param {ts.Symbol | undefined} parameter */
  #isComputed(parameter) {
    return parameter && this.checker.getTypeOfSymbol(parameter).flags & ts.TypeFlags.Instantiable;
  }

  /**
   * Gives the package each kind of value that a type takes.
   * @param {(value: string) => string} put @param {ts.Type} type @param {Place} outer
   * @param {boolean} isRoot Whether this is the type's own declaration. @param {string} [whole] Its name, if it has one.
   * @returns {void}
   */
  #write(put, type, outer, isRoot = false, whole = undefined) {
    const [element, promised] = [this.#held(type, ["Array", "ReadonlyArray"]), this.#held(type, ["Promise"])];
    const isPublic = this.printer.heads(type).some(({ symbol }) => this.printer.named.has(symbol));
    if ((element || promised) && (isRoot || !isPublic) && this.#opens(type, "in", outer)) {
      this.#add(outer, "value", put(`some<${type.symbol.name}<never>>()`));
      const wrap = (/** @type {string} */ value) => put(element ? `[${value}]` : `Promise.resolve(${value})`);
      return this.#write(wrap, element ?? /** @type {ts.Type} */ (promised), this.#enter(type, "in", outer));
    }
    const takesAnyKey = type.flags & ts.TypeFlags.NonPrimitive || (type.flags & ts.TypeFlags.Object && !type.getProperties().length && this.printer.print(type, "in", outer.generics) === "{  }");
    if (takesAnyKey) this.#add(outer, "value", put("some<Record<string, unknown>>()"));
    if (!this.#opens(type, "in", outer) || (!isRoot && this.#staysNamed(type, outer)) || this.printer.isSealed(type) && !type.isUnion()) {
      this.#mention(type, "in");
      // A parameter that takes `any` is given what has no other type.
      const given = isRoot && !this.printer.isSealed(type) ? this.printer.meaning(type, "in", outer.generics) : this.printer.print(type, "in", outer.generics);
      return this.#add(outer, "value", put(`some<${type.flags & ts.TypeFlags.Any ? "unknown" : given}>()`));
    }
    if (!isRoot && this.printer.isNamed(type)) this.#mention(type, "in");
    const place = this.#enter(type, "in", outer);
    if (type.isUnion()) return arms(type).forEach((arm) => this.#write(put, arm, place));
    const [signature, ...overloads] = type.getCallSignatures();
    if (signature && overloads.length === 0) this.#callback(put, signature, place);
    if (signature || type.getConstructSignatures().length) return this.#add(place, "value", put(`some<${this.printer.print(type, "in", place.generics)}>()`));
    const required = type.getProperties().filter((member) => !(member.flags & Optional));
    const filler = (/** @type {ts.Symbol} */ member) => {
      const own = this.checker.getTypeOfSymbol(member);
      return `${keyOf(member)}: ${own.isStringLiteral() && !(own.flags & ts.TypeFlags.EnumLike) ? JSON.stringify(own.value) : ANYTHING}`;
    };
    const object = (/** @type {string} */ entry, /** @type {ts.Symbol | undefined} */ replaced = undefined) => {
      const rest = whole ? [`...some<${whole}>()`] : required.filter((member) => member !== replaced).map(filler);
      return put(`{ ${[...rest, entry].join(", ")} }`);
    };
    this.#add(place, "whole", put(`{ ${required.map(filler).join(", ")} }`));
    const index = type.getStringIndexType();
    if (index) this.#write((value) => object(`$anyKey: ${value}`), index, inside(place, "[string]"));
    for (const { member, key, type: own, place: at } of this.#members(type, place)) {
      this.#add(at, "member", whole ? `type _ = ${whole}[${key}];` : object(filler(member), member), member);
      this.#write((value) => object(`${key}: ${value}`, member), own, at);
      if (whole && this.#isAssignable(member)) this.#add(at, "value", `some<${whole}>()[${key}] = ${ANYTHING};`);
    }
  }

  /** Writes a function that reads its parameters, and gives each kind of result. @param {(value: string) => string} put @param {ts.Signature} signature @param {Place} place */
  #callback(put, signature, place) {
    const parameters = this.printer.parameters(signature);
    const names = parameters.map((_, at) => `p${place.entered.length}_${at}`);
    const written = (/** @type {number} */ count, /** @type {string} */ body) => put(`function (${names.slice(0, count).join(", ")}) { ${body} }`);
    const result = signature.getReturnType();
    const reading = (/** @type {number} */ count) => wrapped(place, (code) => written(count, `${code} return ${ANYTHING};`));
    parameters.forEach((parameter, at) => this.#read(names[at], parameter.type, this.#atParameter(reading(at + 1), parameter)));
    if (signature.thisParameter) this.#read("this", this.checker.getTypeOfSymbol(signature.thisParameter), inside(reading(0), "this"));
    if (result.flags & ts.TypeFlags.Void) this.#add(place, "value", written(0, ""));
    else this.#write((value) => written(0, `return ${value};`), result, place);
  }
}

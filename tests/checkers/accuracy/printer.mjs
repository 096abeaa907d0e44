// Takes a type of the old release, and writes it as a program would, so that it means the same beside the new one.
//
// A public type is written by its name, as its changes show in its own uses. Any other is spelled out. What cannot be
// spelled is `any`, which never makes a program fail.

import ts from "typescript";

/** @import { Api, Name } from "./names.mjs" */
/** @typedef {"in" | "out"} Flow Whether programs give such values, or get them. */
/** @typedef {Map<ts.Type, string>} Generics The type parameters in scope. */

const DEEPEST = 3;
const LONGEST = 4000;
const Flags = ts.TypeFlags;

/** @param {Flow} flow @returns {Flow} */
export const flipped = (flow) => (flow === "in" ? "out" : "in");

/** The arms as they were written, so that an alias among them stays whole. @param {ts.Type} type @returns {ts.Type[]} */
export function arms(type) {
  if (!type.isUnion() || type.flags & Flags.Boolean) return [type];
  const { origin } = /** @type {{ origin?: ts.Type }} */ (type);
  return origin?.isUnion() ? origin.types : type.types;
}

/** `undefined` for a key that is a symbol or private to its class. @param {ts.Symbol} member */
export function keyOf(member) {
  return /^__[@#]|^#/.test(String(member.escapedName)) ? undefined : JSON.stringify(member.name);
}

export class Printer {
  /** @type {Map<ts.Symbol, Name>} */
  named = new Map();
  /** @type {Map<string, Map<ts.Type, string>>} What was spelled out, by all else that the spelling depends on. */
  #spellings = new Map();

  /** @param {Api} api @param {Set<string>} kept The names that the new release has. Only those are used. @param {boolean} goesFurther */
  constructor(api, kept, goesFurther) {
    this.deepest = goesFurther ? DEEPEST + 2 : DEEPEST;
    this.api = api;
    this.checker = api.checker;
    for (const name of api.names.toReversed()) {
      if (kept.has(name.code)) this.named.set(name.symbol, name);
    }
  }

  /** The declaration that a type is an instance of, with its arguments, the alias first. @param {ts.Type} type */
  heads(type) {
    const objectFlags = type.flags & Flags.Object ? /** @type {ts.ObjectType} */ (type).objectFlags : 0;
    const reference = /** @type {ts.TypeReference} */ (type);
    const isGeneric = objectFlags & ts.ObjectFlags.Reference;
    const own = isGeneric ? this.checker.getTypeArguments(reference).slice(0, reference.target.typeParameters?.length ?? 0) : [];
    const isDeclared = type.symbol && (isGeneric || objectFlags & ts.ObjectFlags.ClassOrInterface || type.flags & Flags.EnumLike);
    return [
      ...(type.aliasSymbol ? [{ symbol: type.aliasSymbol, given: type.aliasTypeArguments ?? [] }] : []),
      ...(isDeclared ? [{ symbol: type.symbol, given: own }] : []),
    ];
  }

  /** How a program names a declaration of this package, of another, or of the language. @param {ts.Symbol} symbol */
  nameOf(symbol) {
    const node = symbol.declarations?.[0];
    if (node && ts.isEnumMember(node)) {
      const holder = this.named.get(/** @type {ts.Symbol} */ (this.checker.getSymbolAtLocation(node.parent.name)));
      return holder && ts.isIdentifier(node.name) ? `${holder.code}.${symbol.name}` : undefined;
    }
    if (this.named.has(symbol) || this.api.isOwn(symbol) || symbol.flags & ts.SymbolFlags.TypeAlias) return this.named.get(symbol)?.code;
    const [, module, rest] = /^(?:"(.*)"\.)?([\w$.]+)$/.exec(this.checker.getFullyQualifiedName(symbol)) ?? [];
    // A dependency is found beside either release by its path below `node_modules`.
    return rest && (module ? `import("${module.replace(/^.*?node_modules/, "./node_modules")}").${rest}` : rest.replace(/^global\./, ""));
  }

  /** @param {ts.Type} type */
  isNamed(type) {
    return this.heads(type).some(({ symbol }) => this.nameOf(symbol));
  }

  /** @param {ts.Type} type @param {Flow} flow @param {Generics} generics @returns {string} */
  print(type, flow, generics, depth = 0) {
    const inner = (/** @type {ts.Type} */ part) => this.print(part, flow, generics, depth + 1);
    const head = this.heads(type).find(({ symbol }) => this.nameOf(symbol));
    if (depth > 2 * this.deepest) return "any";
    if (head) return this.nameOf(head.symbol) + (head.given.length ? `<${head.given.map(inner).join(", ")}>` : "");
    const scope = [...generics].map(([variable, name]) => `${/** @type {{ id?: number }} */ (variable).id}${name}`);
    const context = [flow, depth, ...scope].join();
    const known = this.#spellings.get(context) ?? new Map();
    const text = known.get(type) ?? this.#spelled(type, flow, generics, depth);
    this.#spellings.set(context, known.set(type, text));
    return text.length > LONGEST ? "any" : text;
  }

  /** What the alias of a type stands for. @param {ts.Type} type @param {Flow} flow @param {Generics} generics */
  meaning(type, flow, generics) {
    const text = this.#spelled(type, flow, generics, 0);
    return text.length > LONGEST ? "any" : text;
  }

  /** @param {ts.Type} type @param {Flow} flow @param {Generics} generics @param {number} depth */
  #spelled(type, flow, generics, depth) {
    const { checker } = this;
    const inner = (/** @type {ts.Type} */ part) => `(${this.print(part, flow, generics, depth + (type.isUnion() ? 0 : 1))})`;
    if (type.flags & (Flags.EnumLike | Flags.UniqueESSymbol | Flags.Any)) return "any";
    if (type.isStringLiteral() || type.isNumberLiteral()) return JSON.stringify(type.value);
    if ("intrinsicName" in type) return checker.typeToString(type);
    if (type.isUnion()) return arms(type).map(inner).join(" | ");
    if (type.isIntersection()) return type.types.map(inner).join(" & ");
    if (type.flags & Flags.TypeParameter) return generics.get(type) ?? "any";
    if (type.isIndexType()) return `keyof ${inner(type.type)}`;
    if (type.flags & Flags.IndexedAccess) {
      const { objectType, indexType } = /** @type {ts.IndexedAccessType} */ (type);
      return `${inner(objectType)}[${inner(indexType)}]`;
    }
    if (type.flags & Flags.TemplateLiteral) {
      const { texts, types } = /** @type {ts.TemplateLiteralType} */ (type);
      const escaped = texts.map((text) => JSON.stringify(text).slice(1, -1).replace(/[`$]/g, "\\$&"));
      return `\`${escaped.map((text, at) => (types[at] ? `${text}\${${inner(types[at])}}` : text)).join("")}\``;
    }
    if (checker.isTupleType(type)) {
      const tuple = /** @type {ts.TupleTypeReference} */ (type);
      const forms = new Map([[ts.ElementFlags.Optional, ["", "?"]], [ts.ElementFlags.Rest, ["...", "[]"]], [ts.ElementFlags.Variadic, ["...", ""]]]);
      const elements = tuple.target.elementFlags.map((flags, at) => (forms.get(flags) ?? ["", ""]).join(inner(checker.getTypeArguments(tuple)[at])));
      return `${tuple.target.readonly ? "readonly " : ""}[${elements.join(", ")}]`;
    }
    if (!(type.flags & Flags.Object) || depth >= this.deepest) return "any";
    const members = this.#members(type, flow, generics, depth + 1);
    const isDeferred = members.length === 0 && /** @type {ts.ObjectType} */ (type).objectFlags & ts.ObjectFlags.Mapped;
    return isDeferred || (flow === "in" && this.isSealed(type)) ? "any" : `{ ${members.join("; ")} }`;
  }

  /** Whether it has a member that no program can write. @param {ts.Type} type */
  isSealed(type) {
    return type.getProperties().some((member) => {
      const isKeptByClass = member.valueDeclaration && ts.getCombinedModifierFlags(member.valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
      return isKeptByClass || (!keyOf(member) && !(member.flags & ts.SymbolFlags.Optional));
    });
  }

  /** @param {ts.Type} type @param {Flow} flow @param {Generics} generics @param {number} depth */
  #members(type, flow, generics, depth) {
    const inner = (/** @type {ts.Type} */ part) => this.print(part, flow, generics, depth);
    const signature = (/** @type {ts.Signature} */ call) => {
      const parameters = this.parameters(call).map(({ type, isOptional, isRest }, at) => {
        const text = this.print(type, flipped(flow), generics, depth);
        return isRest ? `...a${at}: (${text})[]` : `a${at}${isOptional ? "?" : ""}: ${text}`;
      });
      return `(${parameters.join(", ")}): ${inner(call.getReturnType())}`;
    };
    const isOpen = (/** @type {ts.Symbol} */ member) =>
      keyOf(member) && !(member.valueDeclaration && ts.getCombinedModifierFlags(member.valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
    return [
      ...type.getCallSignatures().map(signature),
      ...type.getConstructSignatures().map((call) => `new ${signature(call)}`),
      ...this.checker.getIndexInfosOfType(type).map((index) => `[key: ${inner(index.keyType)}]: ${inner(index.type)}`),
      ...type.getProperties().filter(isOpen).map((member) => {
        return `${keyOf(member)}${member.flags & ts.SymbolFlags.Optional ? "?" : ""}: ${inner(this.checker.getTypeOfSymbol(member))}`;
      }),
    ];
  }

  /** For a catch-all, the type is that of each argument. @param {ts.Signature} signature */
  parameters(signature) {
    return signature.parameters.flatMap((symbol, at) => {
      const node = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
      const [whole, isRest] = [this.checker.getTypeOfSymbol(symbol), Boolean(node?.dotDotDotToken)];
      if (isRest && this.checker.isTupleType(whole)) {
        const tuple = /** @type {ts.TupleTypeReference} */ (whole);
        return tuple.target.elementFlags.map((flags, index) => {
          const [isOptional, isRest] = [!(flags & ts.ElementFlags.Required), Boolean(flags & ts.ElementFlags.Variable)];
          return { name: `arg${at + index}`, type: this.checker.getTypeArguments(tuple)[index], written: /** @type {ts.Symbol | undefined} */ (undefined), isOptional, isRest };
        });
      }
      const type = isRest ? (whole.getNumberIndexType() ?? this.checker.getAnyType()) : whole;
      const name = node && !ts.isIdentifier(node.name) ? `arg${at}` : symbol.name;
      const reference = node?.type && ts.isTypeReferenceNode(node.type) ? this.checker.getSymbolAtLocation(node.type.typeName) : undefined;
      const meant = reference && reference.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(reference) : reference;
      return [{ name, type, written: this.isNamed(type) ? undefined : meant, isOptional: isRest || Boolean(node?.questionToken), isRest }];
    });
  }
}

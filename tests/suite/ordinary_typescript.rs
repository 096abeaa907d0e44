//! TypeScript that no Pulumi generator wrote.

use crate::support::*;

#[track_caller]
fn check(cases: &[(&str, &str, &[&str])]) {
    assert_rows("index.d.ts", "import { Thing, Gadget } from 'other';\nexport {};", cases);
}

#[test]
fn how_it_is_declared_is_no_change() {
    check(&[
        ("export function f(a: string): void;", "export function f(b: string): void;", &[]),
        (
            "export function f(a?: Array<string>): void;",
            "export const f: (a?: string[] | undefined) => void;",
            &[],
        ),
        (
            "export interface A { a: string; b?: number }",
            "export type A = { b?: number } & { a: string };",
            &[],
        ),
        (
            "export interface A { a: string }",
            "interface B<T> { a: T }\nexport interface A extends B<string> {}",
            &[],
        ),
        (
            "export interface A { a: string; b: 1 }",
            "export interface A { a: string }\nexport interface A { b: 1 }",
            &[],
        ),
        (
            "type Id = string | number;\nexport function f(a: Id): void;",
            "export function f(a: number | string): void;",
            &[],
        ),
        (
            "interface O { a: O[] }\nexport function f(a: O): void;",
            "interface P { a: P[] }\nexport function f(a: P): void;",
            &[],
        ),
        (
            "export type A = { a?: string };",
            "interface B { a: string; b: 1 }\nexport type A = Partial<Omit<B, 'b'>>;",
            &[],
        ),
        (
            "export type A = { a: 1; b: 1 };",
            "export type A = Readonly<Required<Pick<Partial<Record<'a' | 'b' | 'c', 1>>, 'a' | 'b'>>>;",
            &[],
        ),
        ("export function f<T>(a: T): T[];", "export function f<U>(a: U): U[];", &[]),
        (
            "export type A<T> = T extends 'a' ? { [K in keyof T]: 1 } : never;",
            "export type A<U> = U extends \"a\"\n ? {[K in keyof U]: 1;} : never;",
            &[],
        ),
        ("export interface A<T> extends Promise<T> {}", "export type A<T> = Promise<T>;", &[]),
        (
            "export interface A { m(a: 1): void }",
            "declare function m(a: 1): void;\nexport interface A { m: typeof m }",
            &[],
        ),
        (
            "export interface A { a?: 'x' }",
            "export type X = 'x' | undefined;\nexport interface A { a?: X }",
            &["symbol-added X"],
        ),
        ("declare class B {}\nexport declare const A: typeof B;", "export declare class A {}", &[]),
        ("export declare const VERSION = '1';", "export declare const VERSION = '2';", &[]),
        ("export class A { m(): this }", "declare class B { m(): this }\nexport class A extends B {}", &[]),
    ]);
}

#[test]
fn functions() {
    check(&[
        ("export function f(a: 1, b?: 2): void;", "export function f(a: 1): void;", &["input-removed f.b"]),
        (
            "export function f(a?: 1): void;",
            "export function f(a: 1, b?: 2): void;",
            &["input-added f.b", "input-now-required f.a"],
        ),
        (
            "export function f(a: string): void;",
            "export function f(...all: string[]): void;",
            &["input-added f....all"],
        ),
        (
            "export function f(a: readonly string[]): void;",
            "export function f(a: string[]): void;",
            &["input-narrowed f.a"],
        ),
        (
            "export function f(a: [string, number]): void;",
            "export function f(a: [number, number]): void;",
            &["input-retyped f.a"],
        ),
        (
            "export function f(): Promise<string>;",
            "export function f(): Promise<string | null>;",
            &["output-widened f"],
        ),
        (
            "export function f(o: { a?: 1; b?: 2 }): void;",
            "export function f(o: { a?: 1 }): void;",
            &["input-removed f.o.b"],
        ),
        (
            "interface R { a: 1 }\nexport function f(): Promise<R[]>;",
            "interface R { b: 1 }\nexport function f(): Promise<R[]>;",
            &["output-added f.b", "output-removed f.a"],
        ),
        (
            "export function f(on: (a: 1) => void): void;",
            "export function f(on: (a: 1, b: 2) => void): void;",
            &["input-widened f.on"],
        ),
        (
            "export function f(on: (a: string) => void): void;",
            "export function f(on: (a: string | 1) => void): void;",
            &["input-narrowed f.on"],
        ),
        (
            "export function f(): 1;\nexport function f(a: 1): 2;",
            "export function f(a: 1): 2;\nexport function f(): 1 | null;",
            &["output-widened f"],
        ),
        (
            "export function f(): 1;\nexport function f(a: 1): 2;",
            "export function f(): 1;",
            &["input-removed f.a", "output-retyped f"],
        ),
        (
            "export function f<T>(a: T): void;",
            "export function f<T extends string>(a: T): void;",
            &["input-narrowed f.<T>"],
        ),
        ("export function f(): any;", "export function f(): unknown;", &["output-widened f"]),
        (
            "export function f(on: (a: any) => void): void;",
            "export function f(on: (a: unknown) => void): void;",
            &["input-narrowed f.on"],
        ),
        (
            "export interface A { m(a: 1): void }",
            "export interface A { m(a: 1): void; m(a: 1, b: 2): void }",
            &["overload-added A.m"],
        ),
        (
            "export interface A { m(a: 1): void }",
            "export interface A { m(a?: 1): void }",
            &["input-now-optional A.m.a"],
        ),
        (
            "export function f(a: 1 | 2, b: 1 | 2): void;",
            "export function f(a: 1, b: 1): void;\nexport function f(a: 2, b: 2): void;",
            &["overload-added f", "type-unknown f"],
        ),
        (
            "declare global { var a: 1; var b: 1 }",
            "declare global { var a: 1 }",
            &["symbol-removed global.b"],
        ),
        (
            "export function f<T>(a: T): T;",
            "export function f<T, U>(a: T): T;",
            &["type-parameters-changed f"],
        ),
        (
            "export function f(a: 'x'): void;",
            "export enum E { X = 'x' }\nexport function f(a: E): void;",
            &["input-narrowed f.a", "symbol-added E"],
        ),
        ("export function f(a: Thing): void;", "export function f(a: Gadget): void;", &["type-unknown f.a"]),
        (
            "export type A<T> = T extends 1 ? 2 : 3;",
            "export type A<T> = T extends 1 ? 2 : 4;",
            &["type-unknown A"],
        ),
        (
            "type P = 1;\nexport type A<T> = T extends P ? 2 : 3;",
            "type P = 5;\nexport type A<T> = T extends P ? 2 : 3;",
            &["type-unknown A"],
        ),
    ]);
}

#[test]
fn classes_and_interfaces() {
    check(&[
        (
            "export class A { constructor(a: 1); private p; m(): void }",
            "export class A { constructor(a: 1, b: 2) }",
            &["output-removed A.m", "required-input-added A.constructor.b"],
        ),
        ("export class A {}", "export class A { private constructor() }", &["output-widened A.constructor"]),
        (
            "export abstract class A {}",
            "export abstract class A { abstract m(): void }",
            &["required-input-added A.m"],
        ),
        (
            "export interface B { a: 1 }\nexport interface A extends B {}",
            "export interface B { a: 1 }\nexport interface A {}",
            &["input-removed A.a"],
        ),
        (
            "export interface B { a: 1; b: 1 }\nexport type A = Omit<B, 'a'>;",
            "export interface B { a: 1; b: 1 }\nexport type A = Omit<B, 'b'>;",
            &["input-removed A.b", "required-input-added A.a"],
        ),
        (
            "export interface B<T> { a: T }\nexport interface A extends B<1> {}",
            "export interface B<T> { a: T }\nexport interface A extends B<string> {}",
            &["input-retyped A.a"],
        ),
        ("export interface A extends Thing {}", "export interface A extends Gadget {}", &["type-unknown A"]),
        (
            "interface P { a: 1 }\nexport type A = P;\nexport const a: P[];",
            "interface Q {}\nexport type A = Q;\nexport const a: Q[];",
            &["output-removed A.a"],
        ),
        (
            "interface P { a: 1 }\nexport class A { a: P; b: P; c: P; d: P }",
            "interface P {}\nexport class A { a: P; b: P; c: P; d: P }",
            &["output-removed index.P.a"],
        ),
        ("export enum E { A, B }", "export enum E { A }", &["enum-value-removed E.B"]),
        ("export const A: 1[];\nexport type A = string;", "export type A = string;", &["symbol-removed A"]),
        ("export const A: 1[];", "export const A: 1[];\nexport type A = string;", &[]),
        (
            "export namespace n { interface A { a: 1 } }",
            "export namespace n { interface A { a: 2[] } }",
            &["input-retyped n.A.a"],
        ),
    ]);
}

#[test]
fn direction_comes_from_use() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "export function f(): A;\nexport class AError { constructor(a: A) }",
            &["output-added A.b", "output-widened A.a"],
        ),
        ("export function f(a: A): void;", &["input-widened A.a", "required-input-added A.b"]),
        ("export class C { m(): Promise<A[]> }", &["output-added A.b", "output-widened A.a"]),
        ("export function f(on: (a: A) => void): void;", &["output-added A.b", "output-widened A.a"]),
        (
            "type On<T> = (a: T) => void;\nexport function f(on: On<A>): void;",
            &["output-added A.b", "output-widened A.a"],
        ),
        ("export function f(a: A): Thing<A>;", &["input-widened A.a", "required-input-added A.b"]),
        ("", &["output-widened A.a", "required-input-added A.b"]),
    ];
    for (usage, rows) in cases {
        let [old, new] = ["a: string", "a: string | number; b: 1"]
            .map(|members| format!("export interface A {{ {members} }}\n{usage}"));
        check(&[(&old, &new, rows)]);
    }
}

#[test]
fn types_that_grow_or_go_round_end() {
    let text = |leaf: &str| {
        format!(
            "type G<T> = {{ next: G<T[]>; leaf: {leaf} }};\ntype L = M;\ntype M = L | {leaf};\nexport interface A extends B {{ g: G<1>; l: L }}\nexport interface B extends A {{}}"
        )
    };
    let chain = |last: &str| {
        let overloads: String = (0..6).map(|n| format!("(a: {n}, b: {last}): C; ")).collect();
        Tree::new()
            .with("index.d.ts", format!("type C = {{ {overloads} }};\nexport const c: C;\nexport {{}};"))
    };
    assert_eq!(changes(&chain("string"), &chain("number")), ["input-retyped c.b"]);
    let [old, new] =
        ["string", "number"].map(|leaf| Tree::new().with("index.d.ts", text(leaf) + "\nexport {};"));
    assert!(changes(&old, &new).iter().any(|row| row.ends_with("A.g.leaf")));
}

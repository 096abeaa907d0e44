//! TypeScript that no Pulumi generator wrote.

use crate::support::*;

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

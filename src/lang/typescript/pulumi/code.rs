//! Takes compiled JavaScript or a `.ts` source, and gives the behaviour of each resource and function in it.
//!
//! A behaviour is what no declaration shows: tokens, aliases, secrets and defaults.

use std::cell::RefCell;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use swc_ecma_ast::{
    AssignExpr, AssignOp, AssignTarget, BinExpr, BinaryOp, CallExpr, Callee, ClassDecl, ClassMethod,
    ClassProp, Expr, FnDecl, KeyValueProp, MemberProp, Module, Pat, SimpleAssignTarget, TsInterfaceDecl,
    TsModuleDecl, TsModuleName, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::config::CONFIG;
use super::names::PROVIDE_DEFAULTS;
use crate::lang::remembered::Remembered;
use crate::lang::scan::ByteSet;
use crate::lang::typescript::literals::{literal, unwrapped};
use crate::lang::typescript::parser::{expression_path, property_name, string_of};
use crate::model::{Name, join, last_segment};
use crate::pulumi::behaviour::{Behaviour, from_environment};

const TOKEN_PROPERTY: &str = "__pulumiType";

/// By the name of each class, method and function. A function that provides a type's defaults is
/// in lower case, as its name only nearly repeats the type's.
pub(crate) fn behaviours(module: &Module) -> FxHashMap<Name, Behaviour> {
    let mut reader = Collector { found: FxHashMap::default(), current: Name::default() };
    module.visit_with(&mut reader);
    reader.found.retain(|_, behaviour| *behaviour != Behaviour::default());
    reader.found
}

/// Text that is in every statement read below. An excerpt drops the others, so a new fact needs its marker here.
const MARKERS: [&str; 12] = [
    r#"__pulumiType["']?\s*="#,
    r#"super\s*\(\s*["']"#,
    r"runtime\s*\.\s*(invoke|call)",
    "additionalSecretOutputs",
    "replaceOnChanges",
    "aliases",
    r"secret\s*[(?]",
    "getEnv",
    "__config",
    PROVIDE_DEFAULTS,
    // A fallback for `inputs["name"]`.
    r"\]\s*=.*(\?\?|\|\||&&)",
    // An escape or a comment may hide any of the above.
    r"\\|/\*[^o]|//",
];

pub(super) fn may_matter(statement: &str) -> bool {
    // With the anchor, the search is one pass. Without, it first looks for each marker's start, which is slower in short text.
    static SEARCH: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&format!("(?s-u)^.*?(?:{})", MARKERS.join("|"))).ok());
    thread_local! {
        // Every resource has the same few dozen statements.
        static KNOWN: RefCell<Remembered<bool>> = RefCell::default();
    }
    let search = || Some(SEARCH.as_ref()?.is_match(statement.as_bytes()));
    // Most statements only hand an input on, which takes none of these signs.
    const SIGNS: ByteSet = ByteSet::of(b"(|&_{\\/");
    let handed_on =
        statement.strip_prefix("resourceInputs[").map(|rest| rest.strip_suffix("/*out*/;").unwrap_or(rest));
    handed_on.is_none_or(|rest| SIGNS.next(rest.as_bytes(), 0) < rest.len() || rest.contains("??"))
        && KNOWN.with_borrow_mut(|known| known.get(statement, search)).unwrap_or(true)
}

struct Collector {
    found: FxHashMap<Name, Behaviour>,
    /// The namespace, class or function being read.
    current: Name,
}

impl Collector {
    fn behaviour(&mut self) -> &mut Behaviour {
        self.found.entry(self.current.clone()).or_default()
    }

    fn within(&mut self, name: &str, node: &impl VisitWith<Self>) {
        let inner = join(&self.current, name);
        let outer = std::mem::replace(&mut self.current, inner);
        node.visit_children_with(self);
        self.current = outer;
    }

    fn config_variable(&mut self, name: &str, value: &impl VisitWith<Value>) {
        let value = Value::of(value);
        if value.reads_config {
            self.found.entry(CONFIG.into()).or_default().add_default(name, &value.fallbacks);
        }
    }
}

impl Visit for Collector {
    fn visit_class_decl(&mut self, class: &ClassDecl) {
        self.within(&class.ident.sym, class);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        self.within(&property_name(&method.key).unwrap_or_default(), method);
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        let name = function.ident.sym.as_str();
        if name.ends_with(PROVIDE_DEFAULTS) {
            self.within(&name.to_lowercase(), function)
        } else {
            self.within(name, function)
        }
    }

    fn visit_ts_module_decl(&mut self, module: &TsModuleDecl) {
        if let TsModuleName::Ident(namespace) = &module.id {
            self.within(&namespace.sym, module);
        }
    }

    fn visit_ts_interface_decl(&mut self, _: &TsInterfaceDecl) {}

    fn visit_class_prop(&mut self, property: &ClassProp) {
        if property_name(&property.key).is_some_and(|key| key == TOKEN_PROPERTY) {
            self.behaviour().token = property.value.as_deref().and_then(string_of);
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        if let (Pat::Ident(name), Some(value), true) =
            (&variable.name, &variable.init, self.current.is_empty())
        {
            self.config_variable(&name.id.sym, value);
        }
        variable.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if assignment.op == AssignOp::Assign
            && let AssignTarget::Simple(SimpleAssignTarget::Member(target)) = &assignment.left
        {
            match (expression_path(&target.obj).as_deref(), &target.prop) {
                (Some(class), MemberProp::Ident(key)) if key.sym == TOKEN_PROPERTY => {
                    self.found.entry(class.into()).or_default().token = string_of(&assignment.right);
                }
                (Some("exports"), MemberProp::Ident(key)) => {
                    self.config_variable(&key.sym, &assignment.right)
                }
                (Some("inputs" | "resourceInputs" | "props"), MemberProp::Computed(key)) => {
                    if let Some(name) = string_of(&key.expr) {
                        let value = Value::of(&assignment.right);
                        let behaviour = self.behaviour();
                        behaviour.add_default(&name, &value.fallbacks);
                        behaviour.secret_inputs.extend(value.is_secret.then_some(name));
                    }
                    return;
                }
                _ => {}
            }
        }
        assignment.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let argument = |index: usize| call.args.get(index).map(|argument| &*argument.expr);
        let is_token_first = match &call.callee {
            Callee::Super(_) => true,
            Callee::Import(_) => false,
            Callee::Expr(callee) => {
                // A compiled namespace reads `(function (name) { ... })(...)`.
                if let Expr::Fn(namespace) = unwrapped(callee)
                    && let [parameter] = &namespace.function.params[..]
                    && let Pat::Ident(name) = &parameter.pat
                {
                    return self.within(&name.id.sym, namespace);
                }
                let path = expression_path(callee).unwrap_or_default();
                if path == "Object.defineProperty"
                    && let (Some(name), Some(accessor)) = (argument(1).and_then(string_of), argument(2))
                {
                    self.config_variable(&name, accessor);
                }
                path.contains("runtime.invoke") || path.contains("runtime.call")
            }
        };
        if let Some(token) = argument(0).and_then(string_of).filter(|_| is_token_first) {
            self.behaviour().token = Some(token);
        }
        call.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, pair: &KeyValueProp) {
        let Some(key) = property_name(&pair.key) else { return };
        let items = || {
            pair.value.as_array().into_iter().flat_map(|array| array.elems.iter().flatten()).map(|i| &*i.expr)
        };
        match key.as_str() {
            _ if self.current.ends_with("providedefaults") => {
                self.behaviour().add_default(&key, &Value::of(&pair.value).fallbacks);
            }
            "additionalSecretOutputs" => {
                self.behaviour().secret_outputs.extend(items().filter_map(string_of))
            }
            "replaceOnChanges" => self.behaviour().replace_on_changes.extend(items().filter_map(string_of)),
            "aliases" => self.behaviour().aliases.extend(items().filter_map(alias_token)),
            _ => pair.visit_children_with(self),
        }
    }
}

/// The token in `{ type: "acme:index:Old" }`.
fn alias_token(alias: &Expr) -> Option<Name> {
    let mut pairs = alias.as_object()?.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
    string_of(&pairs.find(|pair| property_name(&pair.key).is_some_and(|key| key == "type"))?.value)
}

/// What the expression that gives one input or config variable says of it.
#[derive(Default)]
struct Value {
    is_secret: bool,
    reads_config: bool,
    fallbacks: Vec<String>,
}

impl Value {
    fn of(node: &impl VisitWith<Self>) -> Self {
        let mut value = Self::default();
        node.visit_with(&mut value);
        value
    }
}

impl Visit for Value {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let callee = call.callee.as_expr().and_then(|callee| expression_path(callee)).unwrap_or_default();
        self.is_secret |= last_segment(&callee) == "secret";
        self.reads_config |= callee.starts_with("__config.");
        if last_segment(&callee).starts_with("getEnv") {
            let variables = call.args.iter().filter_map(|argument| string_of(&argument.expr));
            self.fallbacks.extend(variables.map(|variable| from_environment(&variable)));
        }
        call.visit_children_with(self);
    }

    fn visit_bin_expr(&mut self, binary: &BinExpr) {
        binary.visit_children_with(self);
        if matches!(binary.op, BinaryOp::NullishCoalescing | BinaryOp::LogicalOr) {
            self.fallbacks.extend(literal(&binary.right).map(|literal| literal.to_string()));
        }
    }

    /// A compiler for older targets writes `a ?? b` as `(_a = a) !== null && _a !== void 0 ? _a : b`.
    fn visit_cond_expr(&mut self, choice: &swc_ecma_ast::CondExpr) {
        choice.visit_children_with(self);
        if choice.test.as_bin().is_some_and(|test| test.op == BinaryOp::LogicalAnd) {
            self.fallbacks.extend(literal(&choice.alt).map(|literal| literal.to_string()));
        }
    }
}

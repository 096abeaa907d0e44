//! Takes the statements, imports and patterns of a user's file, and gives those of a `program`.

use swc_ecma_ast as ast;

use super::lowering::{Binder, Lowering, assign, module, span};
use super::parts::Parts;
use crate::lang::program::{EXPORTS, Exit, Expr, Form, Item, Need, Node, Stmt, temporary};
use crate::lang::typescript::parser::property_name;
use crate::link::file_api::DEFAULT;
use crate::model::{Name, Type};

fn export(name: &str, value: Expr) -> Stmt {
    Stmt::Assign(Expr::name(EXPORTS, value.span).member(name, value.span), value)
}

/// Imports, types and functions can be used before the line that declares them.
fn hoisting_order(declaration: Option<&ast::Decl>) -> u8 {
    match declaration {
        Some(ast::Decl::TsInterface(_) | ast::Decl::TsTypeAlias(_)) => 1,
        Some(ast::Decl::Fn(_)) => 2,
        _ => 3,
    }
}

/// Interfaces may mention each other in any order, so all exist before any is filled.
fn empty_interfaces<'a>(declarations: impl Iterator<Item = &'a ast::Decl>) -> impl Iterator<Item = Stmt> {
    let names = declarations.filter_map(ast::Decl::as_ts_interface).map(|interface| &interface.id);
    names.map(|name| {
        Stmt::Declare(
            name.sym.as_str().into(),
            Form::Object(Vec::new()).at(span(name)).wrapped(Form::Example),
        )
    })
}

impl Lowering {
    pub fn items(items: &[ast::ModuleItem]) -> Vec<Stmt> {
        use ast::{ModuleDecl as D, ModuleItem as I};
        let mut ordered: Vec<_> = items.iter().collect();
        ordered.sort_by_key(|item| match item {
            I::ModuleDecl(D::Import(_) | D::TsImportEquals(_)) => 0,
            I::ModuleDecl(D::ExportDecl(exported)) => hoisting_order(Some(&exported.decl)),
            I::ModuleDecl(D::ExportNamed(_)) => u8::MAX,
            _ => hoisting_order(item.as_stmt().and_then(ast::Stmt::as_decl)),
        });
        let lowered = ordered.into_iter().flat_map(|item| match item {
            I::ModuleDecl(declared) => Self::import_or_export(declared),
            I::Stmt(inner) => Self::statement(inner),
        });
        let declarations = items.iter().filter_map(|item| match item {
            I::ModuleDecl(D::ExportDecl(exported)) => Some(&exported.decl),
            _ => item.as_stmt()?.as_decl(),
        });
        empty_interfaces(declarations).chain(lowered).collect()
    }

    fn import_or_export(declared: &ast::ModuleDecl) -> Vec<Stmt> {
        use ast::ModuleDecl as D;
        let at = span(declared);
        match declared {
            // A bundler reads these, and they have no API.
            D::Import(import)
                if [".css", ".scss", ".sass", ".less"]
                    .iter()
                    .any(|it| import.src.value.to_string_lossy().ends_with(it)) =>
            {
                Vec::new()
            }
            D::Import(import) => {
                let names = import.specifiers.iter().map(|specifier| {
                    let (from, local) = (module(&import.src), specifier.local().sym.as_str());
                    let value = match specifier {
                        ast::ImportSpecifier::Named(named) => {
                            let original =
                                named.imported.as_ref().map(|name| Name::from(name.atom().as_str()));
                            from.member(original.as_deref().unwrap_or(local), span(named))
                        }
                        ast::ImportSpecifier::Default(name) => from.member(DEFAULT, span(name)),
                        ast::ImportSpecifier::Namespace(_) => from,
                    };
                    Stmt::Declare(local.into(), value)
                });
                [Stmt::Evaluate(module(&import.src))].into_iter().chain(names).collect()
            }
            D::TsImportEquals(import) => {
                let value = match &import.module_ref {
                    ast::TsModuleRef::TsExternalModuleRef(external) => {
                        let specifier = external.expr.value.to_string_lossy().into();
                        Form::Module { specifier, is_required: true }.at(span(&external.expr))
                    }
                    ast::TsModuleRef::TsEntityName(name) => Self::entity(name),
                };
                vec![Stmt::Declare(import.id.sym.as_str().into(), value)]
            }
            D::ExportDecl(exported) => {
                let mut lowered = Self::declaration(&exported.decl);
                let names = lowered
                    .iter()
                    .filter_map(|each| if let Stmt::Declare(name, _) = each { Some(name) } else { None });
                let exports: Vec<_> = names.map(|name| export(name, Expr::name(name, at))).collect();
                lowered.extend(exports);
                lowered
            }
            D::ExportNamed(exported) => {
                let each = exported.specifiers.iter().filter_map(|specifier| match specifier {
                    ast::ExportSpecifier::Named(named) => {
                        let (original, at) = (named.orig.atom(), span(named));
                        let from = exported.src.as_deref().map(|from| module(from).member(&original, at));
                        let value = from.unwrap_or_else(|| Expr::name(&original, at));
                        Some(export(&named.exported.as_ref().unwrap_or(&named.orig).atom(), value))
                    }
                    ast::ExportSpecifier::Namespace(all) => {
                        Some(export(&all.name.atom(), module(exported.src.as_deref()?)))
                    }
                    ast::ExportSpecifier::Default(_) => None,
                });
                each.collect()
            }
            D::ExportAll(all) => vec![Stmt::Star(module(&all.src))],
            D::ExportDefaultExpr(exported) => vec![export(DEFAULT, Self::expression(&exported.expr))],
            D::ExportDefaultDecl(exported) => {
                let (name, value) = match &exported.decl {
                    ast::DefaultDecl::Class(class) => {
                        (class.ident.as_ref(), Self::class(class.ident.as_ref(), &class.class))
                    }
                    ast::DefaultDecl::Fn(function) => {
                        (function.ident.as_ref(), Self::function(&function.function))
                    }
                    ast::DefaultDecl::TsInterfaceDecl(interface) => {
                        (Some(&interface.id), Self::interface(interface))
                    }
                };
                let name = name.map_or_else(|| temporary(at), |name| name.sym.as_str().into());
                vec![Stmt::Declare(name.clone(), value), export(DEFAULT, Expr::name(&name, at))]
            }
            D::TsExportAssignment(assigned) => {
                vec![Stmt::Assign(Expr::name(EXPORTS, at), Self::expression(&assigned.expr))]
            }
            D::TsNamespaceExport(_) => Vec::new(),
        }
    }

    pub fn statements(body: &[ast::Stmt]) -> Vec<Stmt> {
        let mut ordered: Vec<_> = body.iter().collect();
        ordered.sort_by_key(|statement| hoisting_order(statement.as_decl()));
        empty_interfaces(body.iter().filter_map(ast::Stmt::as_decl))
            .chain(ordered.into_iter().flat_map(Self::statement))
            .collect()
    }

    pub fn statement(whole: &ast::Stmt) -> Vec<Stmt> {
        use ast::Stmt as S;
        match whole {
            // A `var` outlives its block.
            S::Decl(ast::Decl::Var(all)) if all.kind == ast::VarDeclKind::Var => {
                Self::variables(&all.decls, assign)
            }
            S::Decl(declared) => Self::declaration(declared),
            S::Expr(alone) => vec![Stmt::Evaluate(Self::expression(&alone.expr))],
            S::Block(block) => vec![Stmt::Scope(Self::statements(&block.stmts))],
            S::Return(result) => result
                .arg
                .iter()
                .map(|value| Stmt::Return(Self::expression(value)))
                .chain([Stmt::Leave])
                .collect(),
            S::Throw(_) => Parts::of(whole).into_iter().chain([Stmt::Leave]).collect(),
            S::Break(_) => vec![Stmt::Exit(Exit::Break)],
            S::Continue(_) => vec![Stmt::Exit(Exit::Continue)],
            S::Labeled(named) => vec![Stmt::Block(Exit::Break, Self::statement(&named.body))],
            S::If(choice) => {
                let otherwise = choice.alt.as_deref().map(Self::statement).unwrap_or_default();
                vec![Stmt::If(Self::expression(&choice.test), [Self::statement(&choice.cons), otherwise])]
            }
            S::For(again) => {
                let test = || {
                    again.test.as_deref().map_or_else(
                        || Form::Plain(Type::boolean_literal(true)).at(span(whole)),
                        Self::expression,
                    )
                };
                let body = Self::statement(&again.body).into_iter().chain(Parts::of(&again.update)).collect();
                vec![Stmt::Scope(
                    Parts::of(&again.init)
                        .into_iter()
                        .chain([Stmt::repeated(test, body, Vec::new())])
                        .collect(),
                )]
            }
            // The body runs only if the object is there.
            S::ForIn(each) => {
                let is_there = Stmt::assertion(Self::expression(&each.right).wrapped(Form::Test));
                let body =
                    Parts::of(&each.left).into_iter().chain([is_there]).chain(Self::statement(&each.body));
                vec![Stmt::Scope(vec![Stmt::repeated(
                    || Expr::unknown(span(whole)),
                    body.collect(),
                    Vec::new(),
                )])]
            }
            S::ForOf(each) => {
                let need = if each.is_await { Need::Present } else { Need::Iterable };
                let element = Self::expression(&each.right).needed(need).wrapped(Form::Element);
                let mut body = match &each.left {
                    ast::ForHead::VarDecl(declared) if let [only] = &declared.decls[..] => {
                        Self::bind(&only.name, Some(element), Stmt::Declare)
                    }
                    ast::ForHead::Pat(target) => Self::bind(target, Some(element), assign),
                    _ => vec![Stmt::Evaluate(element)],
                };
                body.push(Stmt::repeated(
                    || Expr::unknown(span(whole)),
                    Self::statement(&each.body),
                    Vec::new(),
                ));
                vec![Stmt::Scope(body)]
            }
            S::Try(attempt) => {
                let [body, fallback, last] = [
                    Some(&attempt.block),
                    attempt.handler.as_ref().map(|handler| &handler.body),
                    attempt.finalizer.as_ref(),
                ]
                .map(|block| block.map(|block| Self::statements(&block.stmts)).unwrap_or_default());
                let caught = attempt.handler.iter().filter_map(|handler| handler.param.as_ref());
                let caught =
                    caught.flat_map(|name| Self::bind(name, Some(Expr::unknown(span(name))), Stmt::Declare));
                let fallback = vec![Stmt::Scope(caught.chain(fallback).collect())];
                let falls_back =
                    attempt.handler.as_ref().is_some_and(|it| !it.body.stmts.iter().any(S::is_throw));
                let tried = match falls_back && !Node::imports(&body).is_empty() {
                    true => vec![Stmt::Attempt(body, fallback)],
                    false if attempt.handler.is_none() => body,
                    false => vec![Stmt::If(Expr::unknown(span(whole)), [body, fallback])],
                };
                vec![Stmt::Scope(tried), Stmt::Scope(last)]
            }
            S::While(again) => vec![Stmt::repeated(
                || Self::expression(&again.test),
                Self::statement(&again.body),
                Vec::new(),
            )],
            S::DoWhile(again) => {
                let last = Stmt::assertion(Self::expression(&again.test).wrapped(Form::Not));
                vec![Stmt::Block(
                    Exit::Break,
                    vec![Stmt::Block(Exit::Continue, Self::statement(&again.body)), last],
                )]
            }
            S::Switch(choice) => vec![
                Stmt::Evaluate(Self::expression(&choice.discriminant)),
                Stmt::Scope(vec![Stmt::Block(Exit::Break, Self::cases(choice))]),
            ],
            _ => vec![Stmt::Scope(vec![Stmt::Branch(Parts::of(whole))])],
        }
    }

    /// Cases without a body share that of the next. One with a body counts as ending there.
    fn cases(choice: &ast::SwitchStmt) -> Vec<Stmt> {
        let (mut lowered, mut otherwise) = (Vec::new(), Vec::new());
        for group in choice.cases.split_inclusive(|case| !case.cons.is_empty()) {
            let mut body = group.last().map(|case| Self::statements(&case.cons)).unwrap_or_default();
            let tests = group.iter().map(|case| {
                case.test.as_deref().map(|it| Self::equality(&choice.discriminant, it, true, span(it)))
            });
            let either = |first: Expr, second| Form::Fallback([first, second].into()).at(span(choice));
            match tests.collect::<Option<Vec<_>>>().and_then(|tests| tests.into_iter().reduce(either)) {
                Some(test) => {
                    body.push(Stmt::Exit(Exit::Break));
                    lowered.push(Stmt::If(test, [body, Vec::new()]));
                }
                None => otherwise = body,
            }
        }
        lowered.into_iter().chain(otherwise).collect()
    }

    pub fn variables(declared: &[ast::VarDeclarator], how: Binder) -> Vec<Stmt> {
        declared
            .iter()
            .flat_map(|each| Self::bind(&each.name, each.init.as_deref().map(Self::expression), how))
            .collect()
    }

    fn declaration(declared: &ast::Decl) -> Vec<Stmt> {
        use ast::Decl as D;
        let (name, value) = match declared {
            D::Var(all) => return Self::variables(&all.decls, Stmt::Declare),
            D::Using(all) => return Self::variables(&all.decls, Stmt::Declare),
            D::Fn(function) => (&function.ident, Self::function(&function.function)),
            D::Class(class) => (&class.ident, Self::class(Some(&class.ident), &class.class)),
            D::TsInterface(generic) if generic.type_params.is_some() => {
                (&generic.id, Self::generic(generic.type_params.as_deref(), Self::interface(generic)))
            }
            D::TsInterface(interface) => {
                let (name, at) = (&interface.id, span(&interface.id));
                let callee = Expr::name(&name.sym, at).member("update", at).into();
                let fill =
                    Form::Call { callee, arguments: vec![Item::Plain(Self::interface(interface))] }.at(at);
                (name, Form::After(vec![Stmt::Evaluate(fill)], Expr::name(&name.sym, at).into()).at(at))
            }
            D::TsTypeAlias(alias) => {
                (&alias.id, Self::generic(alias.type_params.as_deref(), Self::example(&alias.type_ann)))
            }
            D::TsEnum(values) => (&values.id, Expr::unknown(span(values))),
            D::TsModule(block) if let (ast::TsModuleName::Str(_), Some(body)) = (&block.id, &block.body) => {
                return Parts::member_names(body).into_iter().map(Stmt::Augments).collect();
            }
            D::TsModule(namespace) => {
                let (ast::TsModuleName::Ident(name), Some(ast::TsNamespaceBody::TsModuleBlock(block))) =
                    (&namespace.id, &namespace.body)
                else {
                    return Parts::of(&**namespace);
                };
                // Within it, `exports` is the namespace.
                let (own, at) = (Name::from(name.sym.as_str()), span(name));
                let inside = [Stmt::Declare(EXPORTS.into(), Expr::name(&own, at))]
                    .into_iter()
                    .chain(Self::items(&block.body));
                return vec![
                    Stmt::Declare(own.clone(), Form::Namespace(own).at(at)),
                    Stmt::Scope(inside.collect()),
                ];
            }
        };
        vec![Stmt::Declare(name.sym.as_str().into(), value)]
    }

    pub fn bind(pattern: &ast::Pat, value: Option<Expr>, how: Binder) -> Vec<Stmt> {
        // A checker blames the name, wherever the value starts.
        let mut value = Expr::declared(value, Self::pattern_type(pattern), span(pattern));
        if matches!(value.form, Form::Declared(_)) {
            value.span = span(pattern);
        }
        Self::take_apart(pattern, value, how)
    }

    pub fn take_apart(pattern: &ast::Pat, value: Expr, how: Binder) -> Vec<Stmt> {
        use ast::Pat as P;
        let at = span(pattern);
        let whole = |at| Expr::name(&temporary(span(pattern)), at);
        let or_else =
            |value, default: &ast::Expr| Form::Fallback([value, Self::expression(default)].into()).at(at);
        let parts: Vec<_> = match pattern {
            P::Ident(name) => return vec![how(name.sym.as_str().into(), value)],
            P::Assign(defaulted) => {
                return Self::bind(&defaulted.left, Some(or_else(value, &defaulted.right)), how);
            }
            P::Rest(rest) => return Self::take_apart(&rest.arg, value, how),
            P::Expr(target) => return vec![Stmt::Assign(Self::expression(target), value)],
            P::Invalid(_) => Vec::new(),
            P::Array(array) => {
                let present = array
                    .elems
                    .iter()
                    .enumerate()
                    .filter_map(|(position, part)| Some((position, part.as_ref()?)));
                let parts = present.flat_map(|(position, part)| {
                    let all = whole(span(part));
                    Self::bind(
                        part,
                        Some(if part.is_rest() { all } else { all.nth(position, span(part)) }),
                        how,
                    )
                });
                parts.collect()
            }
            P::Object(object) => {
                let parts = object.props.iter().flat_map(|part| match part {
                    ast::ObjectPatProp::KeyValue(pair) => {
                        let at = span(&pair.key);
                        Self::bind(
                            &pair.value,
                            property_name(&pair.key).map(|key| whole(at).member(&key, at)),
                            how,
                        )
                    }
                    ast::ObjectPatProp::Assign(short) => {
                        let value = whole(span(&short.key)).member(&short.key.sym, span(&short.key));
                        let value = match &short.value {
                            Some(default) => or_else(value, default),
                            None => value,
                        };
                        vec![how(short.key.sym.as_str().into(), value)]
                    }
                    ast::ObjectPatProp::Rest(rest) => {
                        let keys = object.props.iter().filter_map(|taken| match taken {
                            ast::ObjectPatProp::KeyValue(pair) => property_name(&pair.key),
                            ast::ObjectPatProp::Assign(short) => Some(short.key.sym.as_str().into()),
                            ast::ObjectPatProp::Rest(_) => None,
                        });
                        let left = Form::Without { of: whole(span(rest)).into(), keys: keys.collect() };
                        Self::bind(&rest.arg, Some(left.at(span(rest))), how)
                    }
                });
                parts.collect()
            }
        };
        [Stmt::Declare(temporary(at), value)].into_iter().chain(parts).collect()
    }
}

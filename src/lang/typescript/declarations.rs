//! Reads what a TypeScript file declares: interfaces, classes, enums, aliases, constants and namespaces.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    Decl, DefaultDecl, Expr, ModuleDecl, ModuleItem, Pat, Prop, PropOrSpread, Stmt, TsEnumDecl,
    TsEnumMemberId, TsModuleDecl, TsModuleName, TsNamespaceBody, TsType, TsTypeAliasDecl, TsTypeAnn,
    VarDeclarator,
};

use super::code::{literal, unwrapped};
use super::comment::Comment;
use super::config::CONFIG;
use super::merging::merge;
use super::modules::{GLOBAL, is_declarations, module_of};
use super::parser::{File, expression_path, property_name};
use super::properties::Templates;
use super::{imports, roles};
use crate::lang::sharing::Reuse;
use crate::link::file_api::{DEFAULT, FileApi, THE_MODULE, Target};
use crate::model::{
    Alias, Enum, Item, Location, Member, Name, PulumiRole, Side, Symbol, Traits, Type, VALUE, Variable,
    copy_name, join,
};

pub(super) struct Declarations<'a> {
    pub file: &'a File<'a>,
    pub api: FileApi,
    /// Whether the file may hold generated code.
    pub is_pulumi: bool,
    /// Interfaces that a resource or function names as its inputs, state or result.
    pub parts: Vec<roles::Part>,
    /// The type parameters in scope, the innermost last.
    pub variables: Vec<Variable>,
    pub templates: Templates,
    pub reuse: Reuse<'a>,
}

/// With whether a property that was cut from the file needs the parser after all.
pub(super) fn read<'a>(file: &'a File<'a>, is_pulumi: bool, reuse: Reuse<'a>) -> (FileApi, bool) {
    let items = &file.module.body;
    let mut declarations = Declarations::new(file, is_pulumi);
    declarations.api.reserve(file.cut_bodies());
    declarations.api.is_script = items.iter().all(ModuleItem::is_stmt);
    imports::bind_imports(items, &mut declarations.api);
    declarations.reuse = reuse;
    declarations.reuse.bind_to_scope(&declarations.api, |name| name == "pulumi");
    declarations.items(items, "", is_declarations(&file.path));
    let Declarations { mut api, parts, templates, .. } = declarations;
    // What a `declare module` block mentions, it may find in the file around it.
    for (_, added) in &mut api.augmentations {
        added.see_scope(&api.scope, |name| Target::Alias(name.clone()));
    }
    roles::adopt_parts(parts, &mut api);
    (api, templates.is_in_doubt)
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    namespace: &'a str,
    exported: bool,
    /// With the `export` keyword, before which the doc comment stands.
    span: Span,
}

impl<'a> Declarations<'a> {
    fn new(file: &'a File<'a>, is_pulumi: bool) -> Self {
        let (api, parts, variables, templates, reuse) = Default::default();
        Self { file, api, is_pulumi, parts, variables, templates, reuse }
    }

    pub fn symbol(&self, name: &str, item: Item, side: Side, span: Span) -> Symbol {
        Symbol::new(name, item, side, Location { file: self.file.path.clone(), line: self.file.line(span) })
    }

    /// A symbol with what the doc comment before `span` says of it.
    pub fn documented(&self, name: &str, item: Item, side: Side, span: Span) -> Symbol {
        let Comment { docs, deprecated, .. } = self.file.comment(span);
        Symbol { docs, deprecated, ..self.symbol(name, item, side, span) }
    }

    /// In an ambient block, all declarations are exported unless it lists its exports.
    fn items(&mut self, items: &[ModuleItem], namespace: &str, is_ambient: bool) {
        let exports_all = is_ambient && !imports::has_export_list(items);
        for item in items {
            let site = |exported| Site { namespace, exported, span: item.span() };
            match item {
                _ if !is_declarations(&self.file.path) && self.file.is_internal(item.span()) => {}
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => {
                    self.declaration(&export.decl, site(true))
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => {
                    self.default(&export.decl, site(false))
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export))
                    if expression_path(&export.expr).is_none() =>
                {
                    let value = Item::Constant(self.type_of_value(Some(&export.expr)));
                    let name = self.introduce(DEFAULT, site(true));
                    self.api.declare(self.documented(&name, value, Side::Output, item.span()));
                }
                ModuleItem::Stmt(Stmt::Decl(declaration)) => self.declaration(declaration, site(exports_all)),
                _ => {}
            }
        }
        imports::bind_exports(items, namespace, &mut self.api);
    }

    /// Puts a declared name in scope, and returns it with its namespace.
    fn introduce(&mut self, name: &str, site: Site) -> Name {
        let full = join(site.namespace, name);
        if site.namespace.is_empty() {
            self.templates.is_in_doubt |= self.pulumi_name(name).is_some();
            self.api.bind(name, Target::Local(name.into()), site.exported);
        } else if !site.exported {
            self.api.hidden.extend([copy_name(&full, VALUE), full.clone()]);
        }
        full
    }

    fn default(&mut self, declaration: &DefaultDecl, site: Site) {
        let ident = match declaration {
            DefaultDecl::Class(class) => class.ident.as_ref(),
            DefaultDecl::Fn(function) => function.ident.as_ref(),
            DefaultDecl::TsInterfaceDecl(interface) => Some(&interface.id),
        };
        let name = self.introduce(ident.map_or(DEFAULT, |ident| &ident.sym), site);
        match declaration {
            DefaultDecl::Class(class) => self.class(&name, &class.class, site.span),
            DefaultDecl::Fn(function) => self.function(&name, &function.function, site.span),
            DefaultDecl::TsInterfaceDecl(interface) => self.interface(&name, interface, site.span),
        }
        self.api.exports.insert(DEFAULT.into(), Target::Local(name));
    }

    fn declaration(&mut self, declaration: &Decl, site: Site) {
        match declaration {
            Decl::TsInterface(interface) => {
                let name = self.introduce(&interface.id.sym, site);
                self.interface(&name, interface, site.span);
            }
            Decl::Class(class) => {
                let name = self.introduce(&class.ident.sym, site);
                self.class(&name, &class.class, site.span);
            }
            // These apply a type's defaults for the SDK itself.
            Decl::Fn(function) if self.is_pulumi && function.ident.sym.ends_with("ProvideDefaults") => {}
            Decl::Fn(function) => {
                let name = self.introduce(&function.ident.sym, site);
                self.function(&name, &function.function, site.span);
            }
            Decl::Var(variables) => variables.decls.iter().for_each(|variable| self.variable(variable, site)),
            Decl::TsEnum(declared) => self.enumeration(declared, site),
            Decl::TsModule(module) => self.module(module, site),
            Decl::TsTypeAlias(alias) => self.alias(alias, site),
            Decl::Using(_) => {}
        }
    }

    fn alias(&mut self, alias: &TsTypeAliasDecl, site: Site) {
        if alias.type_params.is_some() || !self.re_exports(&alias.id.sym, &alias.type_ann, site) {
            let name = self.introduce(&alias.id.sym, site);
            let (type_parameters, value) =
                self.with_variables(alias.type_params.as_deref(), false, |reader| {
                    reader.plain(&alias.type_ann)
                });
            let alias = Item::Alias(Alias { type_parameters: type_parameters.into(), value });
            let symbol = self.documented(&name, alias, Side::Both, site.span);
            merge(&mut self.api, symbol);
        }
    }

    fn re_exports(&mut self, name: &str, ty: &TsType, site: Site) -> bool {
        let target =
            imports::re_export(ty).filter(|_| site.namespace.is_empty() && self.api.find(name).is_none());
        target.map(|target| self.api.bind(name, target, site.exported)).is_some()
    }

    fn module(&mut self, module: &TsModuleDecl, site: Site) {
        let Some(mut body) = module.body.as_ref() else { return };
        let is_ambient = module.declare || is_declarations(&self.file.path);
        match (&module.id, body) {
            (_, TsNamespaceBody::TsModuleBlock(block)) if module.global => {
                self.augmentation(GLOBAL, &block.body)
            }
            (TsModuleName::Ident(ident), _) => {
                let mut namespace = self.introduce(&ident.sym, site);
                while let TsNamespaceBody::TsNamespaceDecl(inner) = body {
                    (namespace, body) = (join(&namespace, &inner.id.sym), &inner.body);
                }
                if let TsNamespaceBody::TsModuleBlock(block) = body {
                    self.items(&block.body, &namespace, is_ambient);
                }
            }
            (TsModuleName::Str(specifier), TsNamespaceBody::TsModuleBlock(block)) => {
                self.augmentation(&specifier.value.to_string_lossy(), &block.body)
            }
            (TsModuleName::Str(_), TsNamespaceBody::TsNamespaceDecl(_)) => {}
        }
    }

    fn augmentation(&mut self, specifier: &str, items: &[ModuleItem]) {
        let mut added = Declarations::new(self.file, false);
        imports::bind_imports(items, &mut added.api);
        added.items(items, "", true);
        self.templates.is_in_doubt |= added.templates.is_in_doubt;
        // A `global` block inside finds this block's names by importing it.
        for (inner, mut global) in std::mem::take(&mut added.api.augmentations) {
            global.see_scope(&added.api.scope, |name| Target::Absolute(join(specifier, name)));
            self.api.augmentations.push((inner, global));
        }
        self.api.augmentations.push((specifier.into(), added.api));
    }

    fn variable(&mut self, variable: &VarDeclarator, site: Site) {
        let Pat::Ident(binding) = &variable.name else { return };
        let annotation = binding.type_ann.as_deref();
        if annotation.is_some_and(|a| {
            a.type_ann.is_ts_type_query() && self.re_exports(&binding.id.sym, &a.type_ann, site)
        }) {
            return;
        }
        if self.is_pulumi && module_of(&self.file.path).ends_with("config/vars") {
            if site.exported {
                self.config_variable(&binding.id.sym, annotation, site.span);
            }
            return;
        }
        let name = self.introduce(&binding.id.sym, site);
        let values = match (annotation.map(|annotation| &*annotation.type_ann), variable.init.as_deref()) {
            (Some(TsType::TsTypeLit(object)), _) => self.members(&object.members, None),
            (None, Some(Expr::TsConstAssertion(constant))) => self.object_values(&constant.expr),
            _ => Vec::new(),
        };
        let symbol =
            if !values.is_empty() && values.iter().all(|value| matches!(*value.ty, Type::Literal(..))) {
                let values = values
                    .into_iter()
                    .map(|value| Member { required: None, traits: Traits::empty(), ..value })
                    .collect();
                self.documented(
                    &name,
                    Item::Enum(Enum { values, is_nominal: Some(false) }),
                    Side::Enum,
                    site.span,
                )
            } else {
                // The value of a constant, such as a version, may change.
                let value = if annotation.is_some() {
                    self.annotation(annotation).widened()
                } else {
                    self.type_of_value(variable.init.as_deref())
                };
                self.documented(&name, Item::Constant(value), Side::Output, site.span)
            };
        merge(&mut self.api, symbol);
    }

    fn config_variable(&mut self, name: &str, annotation: Option<&TsTypeAnn>, span: Span) {
        if self.api.find(CONFIG).is_none() {
            self.api.declare(self.symbol(
                CONFIG,
                Item::pulumi(PulumiRole::Config, Vec::new()),
                Side::Output,
                span,
            ));
            self.api.exports.insert(THE_MODULE.into(), Target::Local(CONFIG.into()));
        }
        let member = self.member(name, Some(CONFIG), annotation, span);
        if let Some(config) = self.api.find_mut(CONFIG).and_then(Symbol::member_list) {
            config.push(member);
        }
    }

    fn enum_value(&self, name: &str, value: Option<&Expr>, span: Span) -> Member {
        let Comment { docs, deprecated, .. } = self.file.comment(span);
        let ty = value.and_then(literal).unwrap_or(Type::Unstated);
        Member { docs, deprecated, ..Member::new(name, ty, self.file.line(span)) }
    }

    /// The values of `{ Fast: "fast" } as const`.
    fn object_values(&self, object: &Expr) -> Vec<Member> {
        let Expr::Object(object) = unwrapped(object) else { return Vec::new() };
        let value = |property: &PropOrSpread| match &**property.as_prop()? {
            Prop::KeyValue(pair) => {
                Some(self.enum_value(&property_name(&pair.key)?, Some(&pair.value), pair.key.span()))
            }
            _ => None,
        };
        object.props.iter().filter_map(value).collect()
    }

    fn enumeration(&mut self, declared: &TsEnumDecl, site: Site) {
        let name = self.introduce(&declared.id.sym, site);
        let members = declared.members.iter().map(|member| {
            let key = match &member.id {
                TsEnumMemberId::Ident(ident) => ident.sym.as_str().into(),
                TsEnumMemberId::Str(text) => text.value.to_string_lossy(),
            };
            self.enum_value(&key, member.init.as_deref(), member.span)
        });
        let item = Item::Enum(Enum { values: members.collect(), is_nominal: Some(true) });
        let symbol = self.documented(&name, item, Side::Enum, site.span);
        merge(&mut self.api, symbol);
    }
}

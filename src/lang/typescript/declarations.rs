//! Takes a parsed file, and gives what it declares, imports and exports.
//!
//! This module walks the statements, and reads functions, variables, enums, aliases and namespaces. Classes and
//! interfaces are in `members`.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    Decl, DefaultDecl, EmptyStmt, Expr, Function, ModuleDecl, ModuleItem, Pat, Prop, PropOrSpread, Stmt,
    TsEnumDecl, TsEnumMemberId, TsInterfaceBody, TsInterfaceDecl, TsModuleDecl, TsModuleName,
    TsNamespaceBody, TsType, TsTypeAliasDecl, VarDeclKind, VarDeclarator,
};

use super::comment::Comment;
use super::imports;
use super::literals::{literal, unwrapped};
use super::merging::merge;
use super::modules::GLOBAL;
use super::parser::{File, bare_interface, expression_path, property_name};
use super::paths::is_declarations;
use super::reader::{Layer, Reader, Site};
use crate::lang::sharing::{self, Reuse};
use crate::link::file_api::{DEFAULT, FileApi, Target};
use crate::model::{Alias, Enum, Item, Kind, Member, Name, Side, Stability, Type, VALUE, copy_name, join};

/// In a file with fewer interfaces, it costs more to fingerprint each than a later version saves by copying some.
const FEWEST_TO_COPY: usize = 4;

/// Also gives whether a property that was cut from the file needs the parser after all.
pub(super) fn read<'a>(
    file: &'a File<'a>,
    layer: &'a dyn Layer,
    is_early: bool,
    reuse: Reuse<'a>,
) -> (FileApi, bool) {
    let items = &file.module.body;
    let mut reader = Reader { is_early, reuse, ..Reader::new(file, layer) };
    reader.api.positions.reserve(file.cut_bodies());
    if file.cut_bodies() < FEWEST_TO_COPY {
        reader.reuse = Reuse::default();
    }
    reader.api.is_script = items.iter().all(ModuleItem::is_stmt);
    // Imports come first, as they hold for the whole file and decide what the names in types mean.
    imports::bind_imports(items, &mut reader.api);
    // An import may hide a name that the layer would know without it.
    let empty = FileApi::default();
    reader.reuse.bind_to(sharing::of_scope(&reader.api, |name| layer.knows(&empty, name)));
    reader.items(items, "", is_declarations(&file.path));
    let Reader { mut api, templates, .. } = reader;
    // What a `declare module` block mentions, it may find in the file around it.
    for (_, added) in &mut api.augmentations {
        added.see_scope(&api.scope, |name| Target::Alias(name.clone()));
    }
    layer.finish(&mut api);
    (api, templates.is_in_doubt)
}

impl Reader<'_> {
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
                // The skeleton left this in the place of an interface.
                ModuleItem::Stmt(Stmt::Empty(EmptyStmt { span }))
                    if let Some(name) =
                        self.file.cut_body(*span).and_then(|cut| bare_interface(cut.text)) =>
                {
                    let name = self.introduce(name, site(exports_all));
                    let body = TsInterfaceBody { span: *span, body: Vec::new() };
                    self.interface(
                        &name,
                        &TsInterfaceDecl {
                            span: *span,
                            id: Default::default(),
                            declare: false,
                            type_params: None,
                            extends: Vec::new(),
                            body,
                        },
                        *span,
                    );
                }
                _ => {}
            }
        }
        imports::bind_exports(self.file, items, namespace, &mut self.api);
    }

    /// Puts a declared name in scope, and returns it with its namespace.
    fn introduce(&mut self, name: &str, site: Site) -> Name {
        let full = join(site.namespace, name);
        if site.namespace.is_empty() {
            self.templates.is_in_doubt |= self.layer.knows(&self.api, name);
            self.api.bind(&full, Target::Local(full.clone()), site.exported);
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
            Decl::Fn(function) if self.layer.is_helper(self, &function.ident.sym) => {}
            Decl::Fn(function) => {
                let name = self.introduce(&function.ident.sym, site);
                self.function(&name, &function.function, site.span);
            }
            Decl::Var(variables) => {
                variables.decls.iter().for_each(|variable| self.variable(variable, variables.kind, site))
            }
            Decl::TsEnum(declared) => self.enumeration(declared, site),
            Decl::TsModule(module) => self.module(module, site),
            Decl::TsTypeAlias(alias) => self.alias(alias, site),
            Decl::Using(_) => {}
        }
    }

    fn function(&mut self, name: &str, function: &Function, span: Span) {
        match self.layer.function(self, name, function) {
            Some((item, side)) => self.api.declare(self.documented(name, item, side, span)),
            None => self.ordinary_function(name, function, span),
        }
    }

    pub fn ordinary_function(&mut self, name: &str, function: &Function, span: Span) {
        // The implementation of overloads cannot be called as such.
        if function.body.is_none()
            || self.api.find(name).is_none_or(|earlier| earlier.kind() != Kind::Function)
        {
            let item = Item::Function(self.type_of_function(function));
            let symbol = self.documented(name, item, Side::Output, span);
            merge(&mut self.api, symbol);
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
                    let outer = self.stability;
                    self.stability = outer.max(self.file.comment(site.span).stability);
                    self.items(&block.body, &namespace, is_ambient);
                    self.stability = outer;
                }
            }
            (TsModuleName::Str(specifier), TsNamespaceBody::TsModuleBlock(block)) => {
                self.augmentation(&specifier.value.to_string_lossy(), &block.body)
            }
            (TsModuleName::Str(_), TsNamespaceBody::TsNamespaceDecl(_)) => {}
        }
    }

    fn augmentation(&mut self, specifier: &str, items: &[ModuleItem]) {
        let mut added =
            Reader { is_augmentation: true, is_early: self.is_early, ..Reader::new(self.file, self.layer) };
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

    fn variable(&mut self, variable: &VarDeclarator, kind: VarDeclKind, site: Site) {
        let Pat::Ident(binding) = &variable.name else { return };
        let annotation = binding.type_ann.as_deref();
        if annotation.is_some_and(|a| {
            a.type_ann.is_ts_type_query() && self.re_exports(&binding.id.sym, &a.type_ann, site)
        }) {
            return;
        }
        if self.layer.variable(self, &binding.id.sym, annotation, site) {
            return;
        }
        let name = self.introduce(&binding.id.sym, site);
        let values = match (annotation.map(|annotation| &*annotation.type_ann), variable.init.as_deref()) {
            (Some(TsType::TsTypeLit(object)), _) => self.members(&object.members, None),
            (None, Some(Expr::TsConstAssertion(constant))) => self.object_values(&constant.expr),
            _ => Vec::new(),
        };
        let symbol = if !values.is_empty()
            && values.iter().all(|value| matches!(*value.ty, Type::Literal(..)))
        {
            let values = values
                .into_iter()
                .map(|value| Member { required: None, traits: Stability::from(value.traits).into(), ..value })
                .collect();
            self.documented(
                &name,
                Item::Enum(Enum { values, is_nominal: Some(false), is_constant: true }),
                Side::Enum,
                site.span,
            )
        } else {
            let fixed = variable.init.as_deref().filter(|_| kind == VarDeclKind::Const).and_then(literal);
            let value = match annotation {
                Some(_) => self.annotation(annotation),
                None => fixed.unwrap_or_else(|| self.type_of_value(variable.init.as_deref())),
            };
            self.documented(&name, Item::Constant(value), Side::Output, site.span)
        };
        merge(&mut self.api, symbol);
    }

    fn enum_value(&self, name: &str, value: Option<&Expr>, span: Span) -> Member {
        let Comment { docs, deprecated, stability } = self.file.comment(span);
        let ty = value.and_then(literal).unwrap_or(Type::Unstated);
        Member { docs, deprecated, traits: stability.into(), ..Member::new(name, ty, self.file.line(span)) }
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
        let item = Item::Enum(Enum { values: members.collect(), is_nominal: Some(true), is_constant: false });
        let symbol = self.documented(&name, item, Side::Enum, site.span);
        merge(&mut self.api, symbol);
    }
}

//! Reads what a TypeScript file declares: interfaces, classes, enums, aliases, constants and namespaces.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    Accessibility, ClassDecl, ClassMember, Decl, Expr, ModuleDecl, ModuleItem, Pat, Prop, PropOrSpread, Stmt,
    TsEnumDecl, TsEnumMemberId, TsInterfaceDecl, TsModuleDecl, TsModuleName, TsNamespaceBody, TsType,
    TsTypeAnn, TsTypeElement, VarDeclarator,
};

use super::code::{literal, unwrapped};
use super::comment::Comment;
use super::parser::{File, expression_path, property_name, string_of};
use super::properties::{Holder, Templates};
use super::{CONFIG, imports, roles};
use crate::extract::sharing::Reuse;
use crate::extract::unit::{THE_MODULE, Target, Unit};
use crate::model::{Kind, Location, Member, Name, Side, Symbol, Type, join};

pub(super) struct Declarations<'a> {
    pub file: &'a File<'a>,
    pub unit: Unit,
    /// Interfaces that a resource or function names as its inputs, state or result.
    pub parts: Vec<roles::Part>,
    pub templates: Templates,
    pub reuse: Reuse<'a>,
}

/// With whether a property that was cut from the file needs the parser after all.
pub(super) fn read<'a>(file: &'a File<'a>, reuse: Reuse<'a>) -> (Unit, bool) {
    let items = &file.module.body;
    let mut declarations = Declarations::new(file);
    declarations.unit.reserve(file.cut_bodies());
    imports::bind_imports(items, &mut declarations.unit);
    declarations.reuse = reuse;
    declarations.reuse.bind_to_scope(&declarations.unit, |name| name == "pulumi");
    declarations.items(items, "", file.path.ends_with(".d.ts") && !imports::has_export_list(items));
    let Declarations { mut unit, parts, templates, .. } = declarations;
    imports::bind_exports(items, &mut unit);
    roles::adopt_parts(parts, &mut unit);
    (unit, templates.is_in_doubt)
}

impl<'a> Declarations<'a> {
    fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            unit: Unit::default(),
            parts: Vec::new(),
            templates: Templates::default(),
            reuse: Reuse::default(),
        }
    }

    pub fn symbol(&self, name: &str, kind: Kind, side: Side, span: Span) -> Symbol {
        Symbol::new(name, kind, side, Location { file: self.file.path.clone(), line: self.file.line(span) })
    }

    /// A symbol with what the doc comment before `span` says of it.
    pub fn documented(&self, name: &str, kind: Kind, side: Side, span: Span) -> Symbol {
        let Comment { docs, deprecated, .. } = self.file.comment(span);
        Symbol { docs, deprecated, ..self.symbol(name, kind, side, span) }
    }

    fn items(&mut self, items: &[ModuleItem], namespace: &str, exports_all: bool) {
        for item in items {
            let (declaration, exported) = match item {
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => (&export.decl, true),
                ModuleItem::Stmt(Stmt::Decl(declaration)) => (declaration, exports_all),
                _ => continue,
            };
            let is_internal = !self.file.path.ends_with(".d.ts") && self.file.is_internal(item.span());
            if !is_internal && (exported || namespace.is_empty()) {
                self.declaration(declaration, Site { namespace, exported, span: item.span() });
            }
        }
    }

    /// Puts a declared name in scope, and returns it with its namespace.
    fn introduce(&mut self, name: &str, site: Site) -> Name {
        if site.namespace.is_empty() {
            self.templates.is_in_doubt |= self.pulumi_name(name).is_some();
            self.unit.bind(name, Target::Local(name.into()), site.exported);
        }
        join(site.namespace, name)
    }

    fn declaration(&mut self, declaration: &Decl, site: Site) {
        match declaration {
            Decl::TsInterface(interface) => self.interface(interface, site),
            Decl::Class(class) => self.class(class, site),
            // These apply a type's defaults for the SDK itself.
            Decl::Fn(function) if function.ident.sym.ends_with("ProvideDefaults") => {}
            Decl::Fn(function) => {
                let name = self.introduce(&function.ident.sym, site);
                self.function(&name, &function.function, site.span);
            }
            Decl::Var(variables) => variables.decls.iter().for_each(|variable| self.variable(variable, site)),
            Decl::TsEnum(declared) => self.enumeration(declared, site),
            Decl::TsModule(module) => self.module(module, site),
            Decl::TsTypeAlias(alias) => {
                if self.re_exports(&alias.id.sym, &alias.type_ann, site) {
                    return;
                }
                let name = self.introduce(&alias.id.sym, site);
                // A generated enum is a constant and an alias of the same name.
                if self.unit.find(&name).is_none_or(|constant| constant.kind != Kind::Enum) {
                    let value = Some(self.type_at(&alias.type_ann, &join(&name, "value")).0);
                    self.unit.declare(Symbol {
                        value,
                        ..self.documented(&name, Kind::Alias, Side::Both, site.span)
                    });
                }
            }
            Decl::Using(_) => {}
        }
    }

    fn re_exports(&mut self, name: &str, ty: &TsType, site: Site) -> bool {
        let target = imports::re_export(ty).filter(|_| site.namespace.is_empty());
        target.map(|target| self.unit.bind(name, target, site.exported)).is_some()
    }

    fn module(&mut self, module: &TsModuleDecl, site: Site) {
        let Some(mut body) = module.body.as_ref() else { return };
        let exports_all = module.declare || self.file.path.ends_with(".d.ts");
        match &module.id {
            TsModuleName::Ident(ident) if !module.global => {
                let mut namespace = self.introduce(&ident.sym, site);
                while let TsNamespaceBody::TsNamespaceDecl(inner) = body {
                    (namespace, body) = (join(&namespace, &inner.id.sym), &inner.body);
                }
                if let TsNamespaceBody::TsModuleBlock(block) = body {
                    self.items(&block.body, &namespace, exports_all);
                }
            }
            TsModuleName::Str(specifier) => {
                if let (Some(target), TsNamespaceBody::TsModuleBlock(block)) =
                    (imports::relative(specifier), body)
                {
                    let mut added = Declarations::new(self.file);
                    added.items(&block.body, "", true);
                    self.templates.is_in_doubt |= added.templates.is_in_doubt;
                    self.unit.augmentations.push((target, added.unit.symbols));
                }
            }
            TsModuleName::Ident(_) => {}
        }
    }

    fn interface(&mut self, interface: &TsInterfaceDecl, site: Site) {
        let name = self.introduce(&interface.id.sym, site);
        let members = self.interface_members(&interface.body, &name, self.file.line(site.span));
        if let Some(earlier) = self.unit.find_mut(&name) {
            earlier.members.extend(members);
            let line = earlier.location.line;
            return drop(self.unit.texts.remove(&line));
        }
        let bases: Vec<_> = interface.extends.iter().map(|base| self.file.text(base.span)).collect();
        let value = (!bases.is_empty()).then(|| Type::Opaque(format!("extends {}", bases.join(", ")).into()));
        self.unit.declare(Symbol {
            members,
            value,
            ..self.documented(&name, Kind::Interface, Side::Both, site.span)
        });
    }

    /// The properties of an interface or object type. Its methods become symbols of their own.
    pub fn members(&mut self, elements: &[TsTypeElement], outer: &str) -> Vec<Member> {
        let key = |key: &Expr| string_of(key).or_else(|| expression_path(key));
        let mut members = Vec::new();
        for element in elements {
            match element {
                TsTypeElement::TsPropertySignature(property) => {
                    let Some(name) = key(&property.key) else { continue };
                    let member = self.member(&name, outer, property.type_ann.as_deref(), property.span);
                    members.push(self.as_property(
                        member,
                        Holder::Interface,
                        property.optional,
                        property.readonly,
                    ));
                }
                TsTypeElement::TsMethodSignature(method) => {
                    if let Some(name) = key(&method.key) {
                        self.method_signature(&join(outer, &name), method);
                    }
                }
                _ => {}
            }
        }
        members
    }

    fn class(&mut self, declared: &ClassDecl, site: Site) {
        let name = self.introduce(&declared.ident.sym, site);
        let base = declared
            .class
            .super_class
            .as_deref()
            .and_then(expression_path)
            .and_then(|b| self.pulumi_name(&b));
        let kind = if base.as_ref().is_some_and(|base| base.ends_with("Resource")) {
            Kind::Resource
        } else {
            Kind::Class
        };
        let mut class = self.documented(&name, kind, Side::Output, site.span);
        // Until it shows an `isInstance`, as every generated component does.
        class.hand_written = base.is_some_and(|base| base == "ComponentResource");
        for member in &declared.class.body {
            let (accessibility, span) = match member {
                ClassMember::ClassProp(property) => (property.accessibility, property.span),
                ClassMember::Method(method) => (method.accessibility, method.span),
                ClassMember::Constructor(constructor) => (constructor.accessibility, constructor.span),
                _ => continue,
            };
            if accessibility.is_some_and(|a| a != Accessibility::Public) || self.file.is_internal(span) {
                continue;
            }
            match member {
                ClassMember::ClassProp(property) if !property.is_static => {
                    if let Some(key) = property_name(&property.key) {
                        let output = self.member(&key, &name, property.type_ann.as_deref(), span);
                        class.members.push(self.as_property(
                            output,
                            Holder::Class,
                            property.is_optional,
                            property.readonly,
                        ));
                    }
                }
                ClassMember::Method(method) => self.method(&mut class, method),
                ClassMember::Constructor(constructor) => self.constructor(&class, constructor),
                _ => {}
            }
        }
        self.restore_properties(declared.class.span, Holder::Class, &mut class.members);
        self.unit.declare(class);
    }

    fn variable(&mut self, variable: &VarDeclarator, site: Site) {
        let Pat::Ident(binding) = &variable.name else { return };
        let annotation = binding.type_ann.as_deref();
        if !site.exported || annotation.is_some_and(|a| self.re_exports(&binding.id.sym, &a.type_ann, site)) {
            return;
        }
        if self.file.path.trim_end_matches(".ts").trim_end_matches(".d").ends_with("config/vars") {
            return self.config_variable(&binding.id.sym, annotation, site.span);
        }
        let name = self.introduce(&binding.id.sym, site);
        let values = match (annotation.map(|annotation| &*annotation.type_ann), variable.init.as_deref()) {
            (Some(TsType::TsTypeLit(object)), _) => self.members(&object.members, &name),
            (None, Some(Expr::TsConstAssertion(constant))) => self.object_values(&constant.expr),
            _ => Vec::new(),
        };
        let symbol = if !values.is_empty() && values.iter().all(|value| matches!(value.ty, Type::Literal(..)))
        {
            let members =
                values.into_iter().map(|value| Member { wire_name: None, required: None, ..value }).collect();
            Symbol { members, ..self.documented(&name, Kind::Enum, Side::Enum, site.span) }
        } else {
            let value = Some(self.annotation(annotation, &join(&name, "value")).0);
            Symbol { value, ..self.documented(&name, Kind::Constant, Side::Output, site.span) }
        };
        self.unit.declare(symbol);
    }

    fn config_variable(&mut self, name: &str, annotation: Option<&TsTypeAnn>, span: Span) {
        if self.unit.find(CONFIG).is_none() {
            self.unit.declare(self.symbol(CONFIG, Kind::Config, Side::Output, span));
            self.unit.exports.insert(THE_MODULE.into(), Target::Local(CONFIG.into()));
        }
        let member = self.member(name, CONFIG, annotation, span);
        self.unit.find_mut(CONFIG).into_iter().for_each(|config| config.members.push(member.clone()));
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
        let symbol = Symbol {
            members: members.collect(),
            ..self.documented(&name, Kind::Enum, Side::Enum, site.span)
        };
        self.unit.declare(symbol);
    }
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    namespace: &'a str,
    exported: bool,
    /// With the `export` keyword, before which the doc comment stands.
    span: Span,
}

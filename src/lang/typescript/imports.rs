//! Takes the import and export statements of a file or namespace, and records what each name in them refers to.

use swc_common::Spanned;
use swc_ecma_ast::{
    ExportSpecifier, ImportSpecifier, ModuleDecl, ModuleExportName, ModuleItem, Str, TsImportType,
    TsModuleRef, TsType, TsTypeQueryExpr,
};

use super::parser::{File, entity_path, expression_path};
use super::paths::module_of;
use crate::link::file_api::{ABSOLUTE, DEFAULT, FileApi, Target};
use crate::model::{Name, Stability, join};

/// The module that a specifier names, if it is one of this package's.
fn relative(specifier: &Str) -> Option<Name> {
    let path = specifier.value.to_string_lossy();
    path.starts_with('.').then(|| module_of(&path))
}

/// An empty `name` is the module itself.
pub(super) fn imported(specifier: &Str, name: &str) -> Target {
    match relative(specifier) {
        Some(module) if name.is_empty() => Target::Module(module),
        Some(module) => Target::Imported { module, name: name.into() },
        None => Target::Absolute(join(&specifier.value.to_string_lossy(), name)),
    }
}

pub(super) fn export_name(name: &ModuleExportName) -> Name {
    match name {
        ModuleExportName::Ident(ident) => ident.sym.as_str().into(),
        ModuleExportName::Str(text) => text.value.to_string_lossy().into(),
    }
}

fn declarations(items: &[ModuleItem]) -> impl Iterator<Item = &ModuleDecl> {
    items.iter().filter_map(|item| {
        if let ModuleItem::ModuleDecl(declaration) = item { Some(declaration) } else { None }
    })
}

pub(super) fn bind_imports(items: &[ModuleItem], api: &mut FileApi) {
    for declaration in declarations(items) {
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let (local, name) = match specifier {
                        ImportSpecifier::Namespace(all) => (&all.local, Name::default()),
                        ImportSpecifier::Default(default) => (&default.local, DEFAULT.into()),
                        ImportSpecifier::Named(one) => (
                            &one.local,
                            one.imported.as_ref().map_or_else(|| one.local.sym.as_str().into(), export_name),
                        ),
                    };
                    api.bind(local.sym.as_str(), imported(&import.src, &name), false);
                    api.type_only.imports.extend(
                        (import.type_only || specifier.is_type_only()).then(|| local.sym.as_str().into()),
                    );
                }
            }
            ModuleDecl::TsImportEquals(import) => {
                api.bind(import.id.sym.as_str(), aliased(&import.module_ref), import.is_export)
            }
            _ => {}
        }
    }
}

/// The target of `import name = ...`.
fn aliased(reference: &TsModuleRef) -> Target {
    match reference {
        TsModuleRef::TsExternalModuleRef(module) => imported(&module.expr, ""),
        TsModuleRef::TsEntityName(name) => Target::Alias(entity_path(name)),
    }
}

/// Call this once the declarations of the file or namespace are in scope.
pub(super) fn bind_exports(file: &File, items: &[ModuleItem], namespace: &str, api: &mut FileApi) {
    let export = |api: &mut FileApi, public: &str, target: Target| {
        let nested = join(namespace, public);
        match target {
            _ if namespace.is_empty() => drop(api.exports.insert(public.into(), target)),
            Target::Alias(name)
                if name == public && (api.find(&nested).is_some() || api.hidden.contains(&nested)) =>
            {
                _ = api.hidden.remove(&nested)
            }
            _ => drop(api.nested_exports.insert(nested, target)),
        }
    };
    let named = |api: &FileApi, name: Name| {
        api.scope.get(&name).filter(|_| namespace.is_empty()).cloned().unwrap_or(Target::Alias(name))
    };
    for declaration in declarations(items) {
        match declaration {
            ModuleDecl::ExportAll(all) => {
                let absolute = || format!("{ABSOLUTE}{}", all.src.value.to_string_lossy()).into();
                api.type_only.stars.extend(all.type_only.then_some(api.star_exports.len()));
                api.star_exports.push(relative(&all.src).unwrap_or_else(absolute));
            }
            ModuleDecl::ExportNamed(list) => {
                for specifier in &list.specifiers {
                    let (public, name) = match specifier {
                        ExportSpecifier::Named(one) => {
                            (export_name(one.exported.as_ref().unwrap_or(&one.orig)), export_name(&one.orig))
                        }
                        ExportSpecifier::Namespace(all) => (export_name(&all.name), Name::default()),
                        ExportSpecifier::Default(_) => continue,
                    };
                    let target = list
                        .src
                        .as_ref()
                        .map_or_else(|| named(api, name.clone()), |specifier| imported(specifier, &name));
                    export(api, &public, target);
                    let stability =
                        file.comment(list.span).stability.max(file.comment(specifier.span()).stability);
                    if stability != Stability::Stable && namespace.is_empty() {
                        api.marked_exports.insert(public.clone(), stability);
                    }
                    let is_marked =
                        list.type_only || specifier.as_named().is_some_and(|one| one.is_type_only);
                    if is_marked || (list.src.is_none() && api.type_only.imports.contains(&name)) {
                        api.type_only.exports.insert(join(namespace, &public));
                    }
                }
            }
            ModuleDecl::ExportDefaultExpr(default) if let Some(path) = expression_path(&default.expr) => {
                let target = named(api, path);
                export(api, DEFAULT, target);
            }
            ModuleDecl::TsExportAssignment(assignment) => {
                api.assigned = expression_path(&assignment.expr).map(|path| named(api, path))
            }
            ModuleDecl::TsImportEquals(import) if !namespace.is_empty() => {
                export(api, &import.id.sym, aliased(&import.module_ref));
                // Unlike a declaration, an alias is exported only if it says so.
                api.hidden.extend((!import.is_export).then(|| join(namespace, &import.id.sym)));
            }
            _ => {}
        }
    }
}

pub(super) fn has_export_list(items: &[ModuleItem]) -> bool {
    use ModuleDecl::{ExportAll, ExportDefaultExpr, ExportNamed, TsExportAssignment};
    declarations(items).any(|declaration| {
        matches!(declaration, ExportNamed(_) | ExportAll(_) | ExportDefaultExpr(_) | TsExportAssignment(_))
    })
}

/// The files that the comments at the top of a file refer to.
pub(super) fn references(source: &str) -> Vec<Name> {
    let directives = memchr::memmem::find_iter(source.as_bytes(), "<reference path=")
        .filter(|&at| source[..at].trim_ascii_end().ends_with("///"));
    directives.filter_map(|at| source[at..].split(['"', '\'']).nth(1)).map(module_of).collect()
}

/// An index that loads its modules lazily re-exports through `import("./widget").Widget` and `typeof import("./widget").Widget`.
pub(super) fn re_export(ty: &TsType) -> Option<Target> {
    let TsImportType { arg, qualifier, .. } = match ty {
        TsType::TsImportType(import) if import.type_args.is_none() => import,
        TsType::TsTypeQuery(query) => match &query.expr_name {
            TsTypeQueryExpr::Import(import) => import,
            TsTypeQueryExpr::TsEntityName(_) => return None,
        },
        _ => return None,
    };
    Some(imported(arg, &qualifier.as_ref().map(entity_path).unwrap_or_default()))
}

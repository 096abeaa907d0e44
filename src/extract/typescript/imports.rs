//! Works out which names a TypeScript module imports and re-exports.

use swc_ecma_ast::{
    ExportSpecifier, ImportSpecifier, ModuleDecl, ModuleExportName, ModuleItem, Str, TsImportType,
    TsModuleRef, TsType, TsTypeQueryExpr,
};

use super::parser::entity_path;
use crate::extract::unit::{Target, Unit};
use crate::model::{Name, join};

/// The module that a specifier names, if it is one of this package's.
pub(super) fn relative(specifier: &Str) -> Option<Name> {
    let path = specifier.value.to_string_lossy();
    path.starts_with('.').then(|| path.strip_suffix(".js").unwrap_or(&path).into())
}

/// An empty `name` is the module itself.
fn imported(specifier: &Str, name: &str) -> Target {
    match relative(specifier) {
        Some(module) if name.is_empty() => Target::Module(module),
        Some(module) => Target::Imported { module, name: name.into() },
        None => Target::Absolute(join(&specifier.value.to_string_lossy(), name)),
    }
}

fn export_name(name: &ModuleExportName) -> Name {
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

pub(super) fn bind_imports(items: &[ModuleItem], unit: &mut Unit) {
    for declaration in declarations(items) {
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let (local, name) = match specifier {
                        ImportSpecifier::Namespace(all) => (&all.local, Name::default()),
                        ImportSpecifier::Default(default) => (&default.local, "default".into()),
                        ImportSpecifier::Named(one) => (
                            &one.local,
                            one.imported.as_ref().map_or_else(|| one.local.sym.as_str().into(), export_name),
                        ),
                    };
                    unit.bind(&local.sym, imported(&import.src, &name), false);
                }
            }
            ModuleDecl::TsImportEquals(import) => {
                if let TsModuleRef::TsExternalModuleRef(module) = &import.module_ref {
                    unit.bind(&import.id.sym, imported(&module.expr, ""), import.is_export);
                }
            }
            _ => {}
        }
    }
}

/// Call this once the file's own declarations are in scope.
pub(super) fn bind_exports(items: &[ModuleItem], unit: &mut Unit) {
    for declaration in declarations(items) {
        match declaration {
            ModuleDecl::ExportAll(all) => unit.star_exports.extend(relative(&all.src)),
            ModuleDecl::ExportNamed(export) => {
                for specifier in &export.specifiers {
                    let (public, name) = match specifier {
                        ExportSpecifier::Named(one) => {
                            (export_name(one.exported.as_ref().unwrap_or(&one.orig)), export_name(&one.orig))
                        }
                        ExportSpecifier::Namespace(all) => (export_name(&all.name), Name::default()),
                        ExportSpecifier::Default(_) => continue,
                    };
                    let target = match &export.src {
                        Some(specifier) => Some(imported(specifier, &name)),
                        None => unit.scope.get(&name).cloned(),
                    };
                    unit.exports.extend(target.map(|target| (public, target)));
                }
            }
            _ => {}
        }
    }
}

/// A declaration file with no `export { ... }` of any kind exports all that it declares.
pub(super) fn has_export_list(items: &[ModuleItem]) -> bool {
    declarations(items)
        .any(|declaration| matches!(declaration, ModuleDecl::ExportNamed(_) | ModuleDecl::ExportAll(_)))
}

/// The lazy index re-exports through `import("./widget").Widget` and `typeof import("./widget").Widget`.
pub(super) fn re_export(ty: &TsType) -> Option<Target> {
    let TsImportType { arg, qualifier, .. } = match ty {
        TsType::TsImportType(import) => import,
        TsType::TsTypeQuery(query) => match &query.expr_name {
            TsTypeQueryExpr::Import(import) => import,
            TsTypeQueryExpr::TsEntityName(_) => return None,
        },
        _ => return None,
    };
    Some(imported(arg, &qualifier.as_ref().map(entity_path).unwrap_or_default()))
}

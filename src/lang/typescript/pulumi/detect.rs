//! Takes a file, and says whether it is Pulumi's: it imports the Pulumi package, or has a class with a base from there.
//!
//! The generator also writes a few files that show neither. Only their package can tell what those are.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;
use swc_ecma_ast::{
    CallExpr, Callee, Class, ExportAll, ImportDecl, NamedExport, Str, TsExternalModuleRef, TsImportType,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::config;
use super::names::{PACKAGE, resource_base};
use crate::lang::typescript::imports::bind_imports;
use crate::lang::typescript::parser::{File, string_of};
use crate::lang::typescript::paths::module_of;
use crate::link::file_api::FileApi;

/// The compiler drops an import that nothing uses, so these often have none.
const MODULES_WITHOUT_IMPORT: [&str; 5] = ["input", "output", "types/input", "types/output", config::MODULE];

/// Whether the generator would write nested types or config at this path.
pub(crate) fn may_lack_import(path: &str) -> bool {
    MODULES_WITHOUT_IMPORT.contains(&&*module_of(path))
}

/// False if no search of the syntax tree is needed. True proves nothing, as the words may be in a comment.
pub(super) fn may_use_pulumi(source: &str) -> bool {
    [PACKAGE, "pulumi."].iter().any(|text| memmem::find(source.as_bytes(), text.as_bytes()).is_some())
}

pub(crate) fn uses_pulumi(file: &File) -> bool {
    if !may_use_pulumi(file.source) {
        return false;
    }
    let items = &file.module.body;
    // A generated file has the import at its top, which saves the search.
    if items
        .iter()
        .filter_map(|item| item.as_module_decl()?.as_import())
        .any(|import| is_package(&import.src))
    {
        return true;
    }
    let mut search = Search::default();
    bind_imports(items, &mut search.imports);
    file.module.visit_with(&mut search);
    search.is_found
}

/// Like `may_use_pulumi`, for `passes_token`.
pub(super) fn may_pass_token(source: &str) -> bool {
    static SEARCH: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?-u)super\s*\(\s*["'][^"':\s]*:"#).ok());
    SEARCH.as_ref().is_none_or(|search| search.is_match(source.as_bytes()))
}

/// Whether a constructor calls `super("acme:index:Widget")`. The script of a resource whose base is another resource
/// needs no import, so this is the only sign of that base.
pub(super) fn passes_token(file: &File) -> bool {
    struct Calls(bool);
    impl Visit for Calls {
        fn visit_call_expr(&mut self, call: &CallExpr) {
            let first = call
                .args
                .first()
                .filter(|_| call.callee.is_super_())
                .and_then(|first| string_of(&first.expr));
            self.0 |= first.is_some_and(|text| text.matches(':').count() == 2);
            call.visit_children_with(self);
        }
    }
    let mut calls = Calls(false);
    if may_pass_token(file.source) {
        file.module.visit_with(&mut calls);
    }
    calls.0
}

fn is_package(specifier: &Str) -> bool {
    let specifier = specifier.value.to_string_lossy();
    specifier.strip_prefix(PACKAGE).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Default)]
struct Search {
    imports: FileApi,
    is_found: bool,
}

impl Visit for Search {
    fn visit_import_decl(&mut self, import: &ImportDecl) {
        self.is_found |= is_package(&import.src);
    }

    fn visit_export_all(&mut self, export: &ExportAll) {
        self.is_found |= is_package(&export.src);
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        self.is_found |= export.src.as_deref().is_some_and(is_package);
    }

    fn visit_ts_external_module_ref(&mut self, required: &TsExternalModuleRef) {
        self.is_found |= is_package(&required.expr);
    }

    fn visit_ts_import_type(&mut self, import: &TsImportType) {
        self.is_found |= is_package(&import.arg);
        import.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let loads = match &call.callee {
            Callee::Import(_) => true,
            Callee::Expr(callee) => callee.is_ident_ref_to("require"),
            Callee::Super(_) => false,
        };
        let specifier = call.args.first().and_then(|first| first.expr.as_lit()?.as_str());
        self.is_found |= loads && specifier.is_some_and(is_package);
        call.visit_children_with(self);
    }

    fn visit_class(&mut self, class: &Class) {
        self.is_found |= resource_base(&self.imports, class).is_some();
        class.visit_children_with(self);
    }
}

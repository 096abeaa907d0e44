//! Takes a script or a file of declarations, and gives its [`Linkage`]: what it imports as it loads, and what it exports.

use std::cell::RefCell;

use swc_common::Spanned;
use swc_ecma_ast::{
    ArrowExpr, BinExpr, BindingIdent, CallExpr, Callee, Class, CondExpr, Decl, ExportSpecifier, Expr,
    Function, GetterProp, Ident, ImportSpecifier, ModuleDecl, ModuleItem, SetterProp, Stmt, Str,
    TsModuleName, TsModuleRef, UnaryOp,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::imports::{export_name, has_export_list};
use super::lines::Line;
use super::parser::{self, File, string_of};
use super::paths::{is_declarations, is_script};
use crate::lang::parsing::Unparsed;
use crate::lang::remembered::Remembered;
use crate::link::file_api::{DEFAULT, Import, Linkage, ModuleSystem};
use crate::model::Name;

/// How the TypeScript compiler starts CommonJS.
const COMPILED: &str = r#"Object.defineProperty(exports, "__esModule", { value: true });"#;

/// `lines` are given where a shortcut may be taken.
pub(super) fn of_script(path: &str, source: &str, lines: Option<&[Line]>) -> Result<Linkage, Unparsed> {
    thread_local! {
        static EXCERPTS: RefCell<Remembered<Linkage>> = RefCell::default();
    }
    let of_excerpt = |text: String| {
        EXCERPTS
            .with_borrow_mut(|known| known.get(&text, || Some(of_file(&parser::parse(path, &text).ok()?))))
    };
    if let Some(kept) = lines.and_then(lines_that_require)
        && let Some(mut linkage) = of_excerpt(kept.iter().flat_map(|line| [line.text, "\n"]).collect())
    {
        for import in &mut linkage.imports {
            import.line = kept.get(import.line as usize - 1).map_or(0, |line| line.number);
        }
        return Ok(linkage);
    }
    Ok(of_file(&parser::parse(path, source)?))
}

/// For compiled CommonJS in which each `require` stands in a statement of one line at the top, those lines.
fn lines_that_require<'a>(lines: &'a [Line<'a>]) -> Option<Vec<&'a Line<'a>>> {
    let (mut kept, mut starts_statement) = (Vec::new(), true);
    let finder = memchr::memmem::Finder::new("require");
    for line in lines {
        let is_at_top = line.depth == 0 && line.least_depth == 0;
        if line.text == COMPILED
            || finder
                .find_iter(line.text.as_bytes())
                // What a function requires is not loaded with the file.
                .filter(|&at| !(line.text[..at].ends_with(", () => ") && is_at_top))
                .any(|at| line.text[at + "require".len()..].trim_start().starts_with('('))
        {
            kept.push((starts_statement && is_at_top && line.text.ends_with(';')).then_some(line)?);
        }
        starts_statement = is_at_top && line.text.ends_with([';', '}']);
    }
    kept.iter().any(|line| line.text == COMPILED).then_some(kept)
}

pub(super) fn of_file(file: &File) -> Linkage {
    let items = &file.module.body;
    let mut reader = Reader { file, imports: Vec::new(), names: Vec::new(), uses_common_js: false };
    let is_es_module = items.iter().any(ModuleItem::is_module_decl);
    let exports_all = is_declarations(&file.path) && !has_export_list(items);
    let mut lists_names = is_es_module;
    for item in items {
        match item {
            ModuleItem::ModuleDecl(ModuleDecl::TsExportAssignment(_)) => lists_names = false,
            ModuleItem::ModuleDecl(declaration) => reader.module_declaration(declaration),
            ModuleItem::Stmt(Stmt::Decl(declaration)) if exports_all => reader.declare(declaration),
            // Only these run for certain. An ES module has no `require` but one that it makes itself.
            ModuleItem::Stmt(statement @ (Stmt::Expr(_) | Stmt::Decl(Decl::Var(_))))
                if !is_es_module && is_script(&file.path) =>
            {
                statement.visit_with(&mut reader)
            }
            ModuleItem::Stmt(_) => {}
        }
    }
    let Reader { imports, mut names, uses_common_js, .. } = reader;
    names.sort_unstable();
    let system = if is_es_module {
        Some(ModuleSystem::EcmaScript)
    } else {
        uses_common_js.then_some(ModuleSystem::CommonJs)
    };
    Linkage { imports, names: lists_names.then_some(names), system, ..Linkage::default() }
}

/// The `import("./a")` of types, and the files that `/// <reference path>` names. They are found in the text, where one
/// may be only a comment, so they are followed and never blamed.
pub(super) fn mentions(source: &str, references: &[Name]) -> Vec<Import> {
    let inline = memchr::memmem::find_iter(source.as_bytes(), "import(").filter_map(|at| {
        source[at + "import(".len()..]
            .strip_prefix(['"', '\''])?
            .split(['"', '\'', '\n'])
            .next()
            .map(Name::from)
    });
    let mut specifiers: Vec<_> =
        inline.chain(references.iter().map(|module| Name::from("./") + module)).collect();
    specifiers.sort_unstable();
    specifiers.dedup();
    specifiers
        .into_iter()
        .map(|specifier| Import { specifier, is_optional: true, ..Import::default() })
        .collect()
}

struct Reader<'a> {
    file: &'a File<'a>,
    imports: Vec<Import>,
    names: Vec<Name>,
    uses_common_js: bool,
}

impl Reader<'_> {
    fn import(&mut self, specifier: &Str, mut names: Vec<Name>, passes_all: bool) {
        // A compiler may take a whole module for its default export.
        names.retain(|name| name != DEFAULT || is_script(&self.file.path));
        let (specifier, line) = (specifier.value.to_string_lossy().into(), self.file.line(specifier.span));
        self.imports.push(Import { specifier, names: names.into(), line, passes_all, ..Import::default() });
    }

    fn module_declaration(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::Import(import) => {
                let name = |specifier: &ImportSpecifier| match specifier {
                    ImportSpecifier::Named(one) => {
                        Some(one.imported.as_ref().map_or_else(|| one.local.sym.as_str().into(), export_name))
                    }
                    ImportSpecifier::Default(_) => Some(DEFAULT.into()),
                    ImportSpecifier::Namespace(_) => None,
                };
                self.import(&import.src, import.specifiers.iter().filter_map(name).collect(), false);
            }
            ModuleDecl::ExportNamed(list) => {
                let mut taken = Vec::new();
                for specifier in &list.specifiers {
                    match specifier {
                        ExportSpecifier::Named(one) => {
                            taken.push(export_name(&one.orig));
                            self.names.push(export_name(one.exported.as_ref().unwrap_or(&one.orig)));
                        }
                        ExportSpecifier::Namespace(all) => self.names.push(export_name(&all.name)),
                        ExportSpecifier::Default(default) => {
                            self.names.push(default.exported.sym.as_str().into())
                        }
                    }
                }
                if let Some(specifier) = &list.src {
                    self.import(specifier, taken, false);
                }
            }
            ModuleDecl::ExportAll(all) => self.import(&all.src, Vec::new(), true),
            ModuleDecl::ExportDecl(export) => self.declare(&export.decl),
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                self.names.push(DEFAULT.into())
            }
            ModuleDecl::TsImportEquals(import) => {
                self.names.extend(import.is_export.then(|| import.id.sym.as_str().into()));
                if let TsModuleRef::TsExternalModuleRef(module) = &import.module_ref {
                    self.import(&module.expr, Vec::new(), false);
                }
            }
            ModuleDecl::TsExportAssignment(_) | ModuleDecl::TsNamespaceExport(_) => {}
        }
    }

    fn declare(&mut self, declaration: &Decl) {
        let name = match declaration {
            Decl::Class(class) => &class.ident,
            Decl::Fn(function) => &function.ident,
            Decl::TsInterface(interface) => &interface.id,
            Decl::TsTypeAlias(alias) => &alias.id,
            Decl::TsEnum(declared) => &declared.id,
            Decl::TsModule(module) if let TsModuleName::Ident(name) = &module.id => name,
            Decl::Var(variables) => {
                return variables
                    .decls
                    .iter()
                    .for_each(|each| each.name.visit_with(&mut Bound(&mut self.names)));
            }
            Decl::TsModule(_) | Decl::Using(_) => return,
        };
        self.names.push(name.sym.as_str().into());
    }
}

/// Collects the names that a pattern binds.
struct Bound<'a>(&'a mut Vec<Name>);

impl Visit for Bound<'_> {
    fn visit_binding_ident(&mut self, binding: &BindingIdent) {
        self.0.push(binding.sym.as_str().into());
    }
}

/// Visits only what is evaluated whenever its statement is.
impl Visit for Reader<'_> {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        if let (Callee::Expr(callee), [argument]) = (&call.callee, &call.args[..])
            && callee.is_ident_ref_to("require")
            && let Some(specifier) = string_of(&argument.expr)
        {
            self.imports.push(Import {
                specifier,
                line: self.file.line(call.span()),
                is_call: true,
                ..Import::default()
            });
        }
        call.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            // This is how a script asks which system it is in.
            Expr::Unary(unary) if unary.op == UnaryOp::TypeOf => {}
            other => other.visit_children_with(self),
        }
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.uses_common_js |= matches!(name.sym.as_str(), "require" | "exports" | "module");
    }

    fn visit_cond_expr(&mut self, choice: &CondExpr) {
        choice.test.visit_with(self);
    }

    fn visit_bin_expr(&mut self, binary: &BinExpr) {
        if binary.op.may_short_circuit() {
            binary.left.visit_with(self)
        } else {
            binary.visit_children_with(self)
        }
    }

    fn visit_function(&mut self, _: &Function) {}

    fn visit_arrow_expr(&mut self, _: &ArrowExpr) {}

    fn visit_class(&mut self, _: &Class) {}

    fn visit_getter_prop(&mut self, _: &GetterProp) {}

    fn visit_setter_prop(&mut self, _: &SetterProp) {}
}

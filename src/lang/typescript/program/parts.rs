//! Takes a node that has no lowering of its own, and gives what is inside it as statements.

use swc_ecma_ast as ast;
use swc_ecma_visit::{Visit, VisitWith};

use super::lowering::{Lowering, span};
use crate::lang::program::{Form, Stmt};
use crate::lang::typescript::parser::expression_path;
use crate::model::Name;

/// In the order of the text.
pub(super) struct Parts(Vec<Stmt>);

impl Parts {
    pub fn of(node: &impl VisitWith<Self>) -> Vec<Stmt> {
        let mut parts = Self(Vec::new());
        node.visit_children_with(&mut parts);
        parts.0
    }

    /// The properties and methods that the types in a node declare.
    pub fn member_names(node: &ast::TsNamespaceBody) -> Vec<Name> {
        struct Names(Vec<Name>);
        impl Visit for Names {
            fn visit_ts_type_element(&mut self, member: &ast::TsTypeElement) {
                let key = member
                    .as_ts_property_signature()
                    .map(|it| &it.key)
                    .or(member.as_ts_method_signature().map(|it| &it.key));
                self.0.extend(key.and_then(|key| expression_path(key)));
            }
        }
        let mut names = Names(Vec::new());
        node.visit_with(&mut names);
        names.0
    }
}

impl Visit for Parts {
    fn visit_expr(&mut self, expr: &ast::Expr) {
        self.0.push(Stmt::Evaluate(Form::Other(vec![Lowering::expression(expr)]).at(span(expr))));
    }

    fn visit_jsx_element(&mut self, element: &ast::JSXElement) {
        self.0.push(Stmt::Evaluate(Lowering::markup(element).at(span(element))));
    }

    fn visit_ts_type(&mut self, ty: &ast::TsType) {
        self.0.push(Stmt::Evaluate(Lowering::example(ty)));
    }

    fn visit_stmt(&mut self, inner: &ast::Stmt) {
        self.0.extend(Lowering::statement(inner));
    }

    fn visit_var_declarators(&mut self, declared: &[ast::VarDeclarator]) {
        self.0.extend(Lowering::variables(declared, Stmt::Declare));
    }
}

//! Takes an element of JSX, and gives it as an expression of a `program`.

use swc_ecma_ast as ast;

use super::lowering::{Lowering, span};
use super::parts::Parts;
use crate::lang::program::{Expr, Form, Item};
use crate::model::Type;

fn path(object: &ast::JSXMemberExpr) -> Expr {
    let of = match &object.obj {
        ast::JSXObject::Ident(name) => Expr::name(&name.sym, span(name)),
        ast::JSXObject::JSXMemberExpr(outer) => path(outer),
    };
    of.member(&object.prop.sym, span(&object.prop))
}

impl Lowering {
    fn attribute(attribute: &ast::JSXAttrOrSpread) -> Option<Item> {
        let attribute = match attribute {
            ast::JSXAttrOrSpread::SpreadElement(all) => {
                return Some(Item::Entries(Self::expression(&all.expr)));
            }
            ast::JSXAttrOrSpread::JSXAttr(attribute) => attribute,
        };
        let at = span(attribute);
        let value = match &attribute.value {
            None => Form::Plain(Type::boolean_literal(true)).at(at),
            Some(ast::JSXAttrValue::Str(text)) => Self::literal(&ast::Lit::Str(text.clone())).at(at),
            Some(ast::JSXAttrValue::JSXExprContainer(ast::JSXExprContainer {
                expr: ast::JSXExpr::Expr(value),
                ..
            })) => Self::expression(value),
            Some(other) => Form::After(Parts::of(other), Expr::unknown(at).into()).at(at),
        };
        // A name with a hyphen needs no declaration.
        let ast::JSXAttrName::Ident(name) = &attribute.name else { return None };
        (!name.sym.contains('-')).then(|| Item::Named(name.sym.as_str().into(), span(name), value))
    }

    pub fn markup(element: &ast::JSXElement) -> Form {
        let at = span(&element.opening.name);
        let component = match &element.opening.name {
            ast::JSXElementName::Ident(name) if !name.sym.starts_with(char::is_lowercase) => {
                Expr::name(&name.sym, at)
            }
            ast::JSXElementName::JSXMemberExpr(object) => path(object),
            _ => Expr::unknown(at),
        };
        let inside = Form::After(Parts::of(&element.children), Form::Plain(Type::Any).at(at).into()).at(at);
        let is_blank = |child: &ast::JSXElementChild| matches!(child, ast::JSXElementChild::JSXText(text) if text.raw.trim().is_empty());
        let children =
            (!element.children.iter().all(is_blank)).then(|| Item::Named("children".into(), at, inside));
        let attributes = element.opening.attrs.iter().filter_map(Self::attribute).chain(children);
        Form::Markup([component, Form::Object(attributes.collect()).at(at)].into())
    }
}

//! Makes members of properties, whether the parser saw them or the skeleton cut them out.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use swc_common::Span;
use swc_ecma_ast::{TsType, TsTypeAnn};

use super::comment::Comment;
use super::declarations::Declarations;
use super::parser::{HOLE, Property};
use crate::model::{Accepts, Member, Spelling, Type, join};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Interface,
    Class,
}

/// The types of one file's cut properties.
#[derive(Default)]
pub(super) struct Templates {
    /// By their addresses, which stay taken while the file lives.
    converted: FxHashMap<*const TsType, (Type, Accepts)>,
    /// Set where `pulumi` or `inputs` is not what the generator means by it.
    pub is_in_doubt: bool,
}

/// A member that is optional if its type allows `undefined`.
fn member(name: &str, (ty, accepts): (Type, Accepts), comment: Comment, line: u32) -> Member {
    let (ty, optional) = ty.without_null();
    Member {
        wire_name: Some(name.into()),
        required: Some(!optional),
        accepts,
        docs: comment.docs,
        deprecated: comment.deprecated,
        ..Member::new(name, ty, line)
    }
}

impl Declarations<'_> {
    pub fn member(&mut self, name: &str, outer: &str, annotation: Option<&TsTypeAnn>, span: Span) -> Member {
        member(
            name,
            self.annotation(annotation, &join(outer, name)),
            self.file.comment(span),
            self.file.line(span),
        )
    }

    pub fn as_property(
        &mut self,
        mut member: Member,
        holder: Holder,
        optional: bool,
        readonly: bool,
    ) -> Member {
        if optional {
            member.required = Some(false);
        } else if holder == Holder::Interface && member.required == Some(false) {
            // `x: T | undefined` must still be written out.
            (member.required, member.ty) = (Some(true), Type::union([member.ty, Type::NULL]));
        }
        if holder == Holder::Interface && readonly && !member.accepts.is_empty() {
            self.unit.spellings.insert(Spelling::ReadonlyInputs);
        }
        member
    }

    /// Adds the properties that were cut from `body` to the members that the parser found there.
    pub fn restore_properties(&mut self, body: Span, holder: Holder, members: &mut Vec<Member>) {
        let (properties, was_empty) = (self.file.cut_properties(body), members.is_empty());
        members.reserve_exact(properties.len());
        for property in properties {
            let comment = Comment::of(property.doc);
            if !(comment.internal && holder == Holder::Class) {
                let member = member(property.name, self.type_of(property), comment, property.line);
                members.push(self.as_property(member, holder, property.optional, property.readonly));
            }
        }
        if !was_empty {
            members.sort_by_key(|member| member.line);
        }
    }

    fn type_of(&mut self, Property { template, filling, .. }: &Property) -> (Type, Accepts) {
        let known = self.templates.converted.get(&Rc::as_ptr(template)).cloned();
        let (mut ty, accepts) = known.unwrap_or_else(|| {
            let converted = self.type_at(template, "");
            self.templates.is_in_doubt |= converted.0.contains(&|part| matches!(part, Type::Opaque(_)));
            self.templates.converted.insert(Rc::as_ptr(template), converted.clone());
            converted
        });
        if !filling.is_empty() {
            self.templates.is_in_doubt |= self.pulumi_name(filling).is_some();
            ty.rewrite_in_place(&mut |part| match part {
                Type::Named(name) if name == HOLE => Type::Named((*filling).into()),
                other => other,
            });
        }
        (ty, accepts)
    }
}

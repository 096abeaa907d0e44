//! Makes members of properties, whether the parser saw them or the skeleton cut them out.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use swc_common::Span;
use swc_ecma_ast::{TsInterfaceBody, TsType, TsTypeAnn};

use super::comment::Comment;
use super::declarations::Declarations;
use super::parser::{HOLE, Property};
use crate::model::{Accepts, Member, Spelling, Traits, Type, join};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Interface,
    Class,
}

/// The types of one file's cut properties.
#[derive(Default)]
pub(super) struct Templates {
    /// By their addresses, which stay taken while the file lives.
    converted: FxHashMap<(*const TsType, bool), (Type, Accepts, BTreeSet<Spelling>)>,
    /// Set where `pulumi` or `inputs` is not what the generator means by it.
    pub is_in_doubt: bool,
}

/// A member that is optional if its type allows `undefined`.
fn member(
    name: &str,
    (ty, accepts): (Type, Accepts),
    comment: Comment,
    line: u32,
    is_generated: bool,
) -> Member {
    let (ty, optional) = ty.without(&Type::UNDEFINED);
    Member {
        wire_name: is_generated.then(|| name.into()),
        required: Some(!optional),
        accepts,
        docs: comment.docs,
        deprecated: comment.deprecated,
        ..Member::new(name, ty, line)
    }
}

impl Declarations<'_> {
    /// `generated` is the name of its holder, if that may be generated code.
    pub fn member(
        &mut self,
        name: &str,
        generated: Option<&str>,
        annotation: Option<&TsTypeAnn>,
        span: Span,
    ) -> Member {
        let site = generated.map(|holder| join(holder, name));
        let ty = annotation.map_or((Type::Unstated, Accepts::empty()), |annotation| {
            self.type_at(&annotation.type_ann, site.as_deref())
        });
        member(name, ty, self.file.comment(span), self.file.line(span), generated.is_some())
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
            member.required = Some(true);
            member.ty.update(|ty| *ty = Type::union([ty.clone(), Type::UNDEFINED]));
        }
        member.traits.set(Traits::READ_ONLY, readonly && member.wire_name.is_none());
        if holder == Holder::Interface && readonly && !member.accepts.is_empty() {
            self.api.spellings.insert(Spelling::ReadonlyInputs);
        }
        member
    }

    /// Where all were cut and the old version had the same, they are copied from there.
    pub fn interface_members(&mut self, body: &TsInterfaceBody, name: &str, line: u32) -> Vec<Member> {
        let cut = self.file.cut_body(body.span).filter(|cut| body.body.is_empty() && cut.line == line);
        let fingerprint =
            cut.and_then(|cut| self.reuse.fingerprint(&[cut.text.as_bytes(), &[self.is_pulumi.into()]]));
        let (members, spellings) = match self.reuse.symbol(name, fingerprint, line) {
            Some((symbol, spellings)) => (symbol.members().to_vec(), spellings),
            None => {
                let others = std::mem::take(&mut self.api.spellings);
                let mut members = self.members(&body.body, self.is_pulumi.then_some(name));
                self.restore_properties(body.span, Holder::Interface, self.is_pulumi, &mut members);
                (members, std::mem::replace(&mut self.api.spellings, others))
            }
        };
        self.api.note_text(line, fingerprint, spellings);
        members
    }

    /// Adds the properties that were cut from `body` to the members that the parser found there.
    pub fn restore_properties(
        &mut self,
        body: Span,
        holder: Holder,
        is_generated: bool,
        members: &mut Vec<Member>,
    ) {
        let (properties, was_empty) =
            (self.file.cut_body(body).map_or(&[][..], |cut| &cut.properties), members.is_empty());
        members.reserve_exact(properties.len());
        for property in properties {
            let comment = Comment::of(property.doc);
            if !(comment.internal && holder == Holder::Class) {
                let member = member(
                    property.name,
                    self.type_of(property, is_generated),
                    comment,
                    property.line,
                    is_generated,
                );
                members.push(self.as_property(member, holder, property.optional, property.readonly));
            }
        }
        if !was_empty {
            members.sort_by_key(|member| member.line);
        }
    }

    fn type_of(
        &mut self,
        Property { template, filling, .. }: &Property,
        is_generated: bool,
    ) -> (Type, Accepts) {
        let address = (Rc::as_ptr(template), is_generated);
        if !self.templates.converted.contains_key(&address) {
            let others = std::mem::take(&mut self.api.spellings);
            let (ty, accepts) = self.type_at(template, is_generated.then_some(""));
            self.templates.is_in_doubt |= ty.contains(&|part| matches!(part, Type::Opaque(_)));
            let spellings = std::mem::replace(&mut self.api.spellings, others);
            self.templates.converted.insert(address, (ty, accepts, spellings));
        }
        let (ty, accepts, spellings) = &self.templates.converted[&address];
        self.api.spellings.extend(spellings);
        let (mut ty, accepts) = (ty.clone(), *accepts);
        if !filling.is_empty() {
            self.templates.is_in_doubt |= self.pulumi_name(filling).is_some();
            ty.rewrite_in_place(&mut |part| match part {
                Type::Named(hole) if hole.name == HOLE => Type::Named((*filling).into()),
                other => other,
            });
        }
        (ty, accepts)
    }
}

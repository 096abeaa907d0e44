//! Takes a property, and gives a [`Member`]. The parser may have seen the property, or the skeleton may have cut it out:
//! both end in the same code here, so that they give the same.

use std::rc::Rc;

use swc_common::Span;
use swc_ecma_ast::{TsInterfaceBody, TsTypeAnn};

use super::comment::{Comment, was_internal};
use super::parser::{HOLE, Property};
use super::reader::{Holder, Reader};
use crate::model::{Accepts, Member, Reference, Stability, Traits, Type, join};

/// A member that has only its type yet. It is optional if that allows `undefined`.
fn typed((ty, accepts): (Type, Accepts)) -> Member {
    let (ty, optional) = ty.without(&Type::UNDEFINED);
    Member { required: Some(!optional), accepts, ..Member::new("", ty, 0) }
}

impl Reader<'_> {
    fn new_member(&self, name: &str, typed: Member, comment: Comment, line: u32, in_model: bool) -> Member {
        let Comment { docs, deprecated, stability } = comment;
        let mut member =
            Member { name: name.into(), line, traits: stability.into(), docs, deprecated, ..typed };
        if in_model {
            self.layer.model_member(&mut member);
        }
        member
    }

    /// `model` is the name of its holder, if that is a model.
    pub fn member(
        &mut self,
        name: &str,
        model: Option<&str>,
        annotation: Option<&TsTypeAnn>,
        span: Span,
    ) -> Member {
        let site = model.map(|holder| join(holder, name));
        let ty = annotation.map_or((Type::Unstated, Accepts::empty()), |annotation| {
            self.type_at(&annotation.type_ann, site.as_deref())
        });
        self.new_member(name, typed(ty), self.file.comment(span), self.file.line(span), model.is_some())
    }

    /// Applies the `?` and `readonly` of a property to its member.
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
        if readonly {
            member.traits |= Traits::READ_ONLY;
            self.layer.readonly_property(&mut self.api, &mut member, holder);
        }
        member
    }

    /// The members of an interface. If all were cut and the old version had the same text, they are copied from there.
    pub fn interface_members(&mut self, body: &TsInterfaceBody, name: &str, line: u32) -> Vec<Member> {
        let cut = self.file.cut_body(body.span).filter(|cut| body.body.is_empty() && cut.line == line);
        let fingerprint =
            cut.and_then(|cut| self.reuse.fingerprint(&[cut.text.as_bytes(), self.layer.name().as_bytes()]));
        let (members, spellings) = match self.reuse.symbol(name, fingerprint, line) {
            Some((mut symbol, spellings)) => {
                (symbol.member_list().map(std::mem::take).unwrap_or_default(), spellings)
            }
            None => {
                let others = std::mem::take(&mut self.api.spellings);
                let in_model = self.layer.has_models(self);
                let mut members = self.members(&body.body, in_model.then_some(name));
                self.restore_properties(body.span, Holder::Interface, in_model, &mut members);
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
        in_model: bool,
        members: &mut Vec<Member>,
    ) {
        let (properties, was_empty) =
            (self.file.cut_body(body).map_or(&[][..], |cut| &cut.properties), members.is_empty());
        members.reserve_exact(properties.len());
        for property in properties {
            let comment = Comment::of(property.doc);
            let is_left_out = match self.is_early {
                true => was_internal(property.doc),
                false => in_model && comment.stability == Stability::Internal,
            };
            if !(is_left_out && holder == Holder::Class) {
                let ty = self.type_of(property, in_model);
                let member = self.new_member(property.name, ty, comment, property.line, in_model);
                members.push(self.as_property(member, holder, property.optional, property.readonly));
            }
        }
        if !was_empty {
            members.sort_by_key(|member| member.line);
        }
    }

    fn type_of(&mut self, Property { template, filling, .. }: &Property, in_model: bool) -> Member {
        let address = (Rc::as_ptr(template), in_model);
        if !self.templates.converted.contains_key(&address) {
            let others = std::mem::take(&mut self.api.spellings);
            let member = typed(self.type_at(template, in_model.then_some("")));
            self.templates.is_in_doubt |= member.ty.contains(&|part| matches!(part, Type::Opaque(_)));
            let spellings = std::mem::replace(&mut self.api.spellings, others);
            self.templates.converted.insert(address, (member, spellings));
        }
        let (member, spellings) = &self.templates.converted[&address];
        self.api.spellings.extend(spellings.iter());
        let mut member = member.clone();
        if !filling.is_empty() {
            self.templates.is_in_doubt |= self.layer.knows(&self.api, filling);
            let fill = |hole: &mut Reference| {
                if hole.name == HOLE {
                    hole.name = (*filling).into()
                }
            };
            member.ty.update(|ty| ty.update_references(fill));
        }
        member
    }
}

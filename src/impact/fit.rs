//! Takes a value of the program and a type of the SDK, and says whether the value can be passed as that type.

use super::tracer::Tracer;
use super::value::{Container, Key, Sort, Value};
use crate::model::{Primitive, Type, Version};
use crate::types::Fit;
use crate::types::Shape;

impl Tracer<'_> {
    /// With the types that the value's parts have after the upgrade.
    pub fn fits(&mut self, value: &Value, wanted: (Version, &Type)) -> Fit {
        let arms = value.unlifted();
        let fits = arms.arms().iter().map(|arm| match arm {
            _ if arm.is_absent() && self.sdk.is_generated => Fit::Yes,
            Value::Plain(ty) => self.sdk.fits((Version::Old, ty), wanted),
            Value::Typed(typed) => {
                let new = typed.doubts.last().map(|doubt| (Version::New, &doubt.new));
                self.sdk.fits(new.unwrap_or((Version::Old, &typed.ty)), wanted)
            }
            Value::Container(container)
                if self.containers[*container].sort != Sort::Class && self.open.insert(*container) =>
            {
                let (whole, arms) =
                    (self.containers[*container].clone(), self.sdk.versions.get(wanted.0).resolved(wanted.1));
                let fit = self.deeper(|tracer| {
                    arms.arms().iter().map(|arm| tracer.container_fits(&whole, (wanted.0, arm))).max()
                });
                self.open.remove(container);
                fit.flatten().unwrap_or(Fit::Unknown)
            }
            _ if matches!(wanted.1, Type::Any | Type::Unstated) => Fit::Yes,
            _ => Fit::Unknown,
        });
        fits.min().unwrap_or(Fit::Unknown)
    }

    /// Whether it could be passed as an old type before the upgrade.
    pub fn fitted(&mut self, value: &Value, old: &Type) -> Fit {
        self.fits(&value.with_typed(&mut |typed| typed.doubts.clear()), (Version::Old, old))
    }

    fn container_fits(&mut self, container: &Container, (version, arm): (Version, &Type)) -> Fit {
        let surface = self.sdk.versions.get(version);
        let is_list = container.sort == Sort::List;
        let element = match arm {
            Type::Any | Type::Unstated | Type::Primitive(Primitive::Object | Primitive::Unknown) => {
                return Fit::Yes;
            }
            Type::List(element) if is_list => element,
            Type::Map(element) if !is_list => element,
            Type::List(_) | Type::Map(_) | Type::Primitive(_) | Type::Literal(..) | Type::Function(_) => {
                return Fit::No;
            }
            _ => {
                return match surface.shape(arm) {
                    Some(shape) if !is_list => self.object_fits(container, &shape, version),
                    Some(shape) if shape.unknown_bases.is_empty() => Fit::No,
                    None if surface.declaration(arm).is_some() => Fit::No,
                    _ => Fit::Unknown,
                };
            }
        };
        let entries = container.entries.iter().map(|entry| match entry.key {
            Key::Elements | Key::Entries => Fit::Unknown,
            _ => self.fits(&entry.value, (version, element)),
        });
        entries.min().unwrap_or(Fit::Yes)
    }

    fn object_fits(&mut self, object: &Container, shape: &Shape, version: Version) -> Fit {
        let if_unlisted = |is_listed: bool| if is_listed { Fit::No } else { Fit::Unknown };
        let mut missing: Vec<_> = shape
            .members
            .iter()
            .filter(|member| member.required == Some(true))
            .map(|member| &member.name)
            .collect();
        let keys = object.entries.iter().map(|entry| {
            match entry.name().map(|key| self.sdk.member(&shape.members, key)) {
                Some(Some(member)) => {
                    missing.retain(|name| **name != member.name);
                    if entry.value.is_absent() && member.required != Some(true) {
                        Fit::Yes
                    } else {
                        self.fits(&entry.value, (version, &member.ty))
                    }
                }
                Some(None) => if_unlisted(
                    shape.unknown_bases.is_empty()
                        && !shape.members.iter().any(|member| member.name.starts_with('[')),
                ),
                None => Fit::Unknown,
            }
        });
        let keys = keys.min().unwrap_or(Fit::Yes);
        if missing.is_empty() {
            keys
        } else {
            keys.min(if_unlisted(object.entries.iter().all(|entry| entry.name().is_some())))
        }
    }
}

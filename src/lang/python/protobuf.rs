//! Takes the statements of a module that protoc wrote, and gives the messages and enums of its embedded descriptor.
//!
//! Each protoc has made its classes in another way, but all embed the same descriptor.

use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type as Wire};
use prost_types::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto};

use super::declarations::Reader;
use super::syntax::{Expr, Simple, Stmt};
use crate::link::file_api::ABSOLUTE;
use crate::model::{
    Class, Enum, Item, Member, Name, Primitive, Side, Symbol, Traits, Type, join, last_segment,
};

const INTEGER: Type = Type::Primitive(Primitive::Integer);

/// Empty for any other module.
pub(super) fn symbols(reader: &Reader, statements: &[&Stmt]) -> Vec<Symbol> {
    let Some((file, line)) = statements.iter().find_map(|statement| descriptor(statement)) else {
        return Vec::new();
    };
    let mut module = Module { reader, file: &file, line, symbols: Vec::new() };
    file.message_type.iter().for_each(|message| module.message("", message));
    for declared in &file.enum_type {
        module.enumeration("", declared);
        declared
            .value
            .iter()
            .for_each(|value| module.declare(value.name(), Item::Constant(INTEGER), Side::Output));
    }
    for field in &file.extension {
        module.declare(field.name(), Item::Constant(Type::Unstated), Side::Output);
        module.declare(
            &format!("{}_FIELD_NUMBER", field.name().to_uppercase()),
            Item::Constant(INTEGER),
            Side::Output,
        );
    }
    module.symbols
}

fn descriptor(statement: &Stmt) -> Option<(FileDescriptorProto, u32)> {
    let Stmt::Simple { simple, line } = statement else { return None };
    let Simple::Assign { value: Some(Expr::Call(call)), .. } = &**simple else { return None };
    let serialized = match call.name() {
        "AddSerializedFile" => call.arguments.first(),
        "FileDescriptor" => call.keyword("serialized_pb"),
        _ => None,
    };
    Some((FileDescriptorProto::decode(&bytes(serialized?)?[..]).ok()?, *line))
}

/// Before Python 3 was the rule, protoc wrote each byte as a character of a string, in the end within `_b(...)`.
fn bytes(literal: &Expr) -> Option<Vec<u8>> {
    match literal {
        Expr::Bytes { value, .. } => Some(value.to_vec()),
        Expr::Str(text) => text.chars().map(|character| u8::try_from(character).ok()).collect(),
        Expr::Call(call) => bytes(call.arguments.first()?),
        _ => None,
    }
}

fn is_map_entry(message: &DescriptorProto) -> bool {
    message.options.as_ref().is_some_and(|options| options.map_entry())
}

fn range(field: &FieldDescriptorProto) -> Traits {
    match field.r#type() {
        Wire::Int32 | Wire::Sint32 | Wire::Sfixed32 => Traits::SHORT,
        Wire::Uint32 | Wire::Fixed32 => Traits::SHORT | Traits::UNSIGNED,
        Wire::Uint64 | Wire::Fixed64 => Traits::UNSIGNED,
        _ => Traits::empty(),
    }
}

struct Module<'a> {
    reader: &'a Reader,
    file: &'a FileDescriptorProto,
    line: u32,
    symbols: Vec<Symbol>,
}

impl Module<'_> {
    fn declare(&mut self, name: &str, item: Item, side: Side) {
        self.symbols.push(self.reader.symbol(name, item, side, self.line));
    }

    fn enumeration(&mut self, outer: &str, declared: &EnumDescriptorProto) {
        let values = declared.value.iter();
        let values = values
            .map(|value| Member::new(value.name(), Type::number_literal(value.number().into()), self.line));
        let item = Item::Enum(Enum { values: values.collect(), is_nominal: Some(false), is_constant: false });
        self.declare(&join(outer, declared.name()), item, Side::Enum);
    }

    fn message(&mut self, outer: &str, message: &DescriptorProto) {
        let name = join(outer, message.name());
        let members = message.field.iter().map(|field| self.field(message, field)).collect();
        self.declare(
            &name,
            Item::Class(Class { members, record: Some(Default::default()), ..Class::default() }),
            Side::Output,
        );
        for inner in message.nested_type.iter().filter(|inner| !is_map_entry(inner)) {
            self.message(&name, inner);
        }
        message.enum_type.iter().for_each(|inner| self.enumeration(&name, inner));
    }

    /// On the wire a field is known by its number, and by its encoding where its type in Python does not tell that.
    fn field(&self, message: &DescriptorProto, field: &FieldDescriptorProto) -> Member {
        let is_its_entry =
            |inner: &&DescriptorProto| is_map_entry(inner) && inner.name() == last_segment(field.type_name());
        let entry = message.nested_type.iter().find(is_its_entry).map(|entry| &entry.field[..]);
        let ty = match entry {
            Some([key, value]) if key.r#type() == Wire::String => Type::map(self.single(value)),
            Some([key, value]) => Type::generic(
                Name::from_iter([ABSOLUTE]) + "builtins.dict",
                [key, value].map(|part| self.single(part)),
            ),
            _ if field.label() == Label::Repeated => Type::list(self.single(field)),
            _ => self.single(field),
        };
        let is_deprecated = field.options.as_ref().is_some_and(|options| options.deprecated());
        let encoding_of = |part: &FieldDescriptorProto| match part.r#type() {
            Wire::Sint32 | Wire::Sint64 => " (zigzag)",
            Wire::Fixed32 | Wire::Sfixed32 | Wire::Float => " (4 bytes)",
            Wire::Fixed64 | Wire::Sfixed64 => " (8 bytes)",
            _ => "",
        };
        let encoding: String = entry.unwrap_or(std::slice::from_ref(field)).iter().map(encoding_of).collect();
        Member {
            wire_name: Some(format!("{}{encoding}", field.number()).into()),
            required: Some(field.label() == Label::Required),
            traits: Traits::FIELD | range(entry.and_then(<[_]>::last).unwrap_or(field)),
            deprecated: is_deprecated.then(Default::default),
            ..Member::new(field.name(), ty, self.line)
        }
    }

    fn single(&self, field: &FieldDescriptorProto) -> Type {
        Type::Primitive(match field.r#type() {
            Wire::Message | Wire::Group | Wire::Enum => {
                return Type::Named(self.reference(field.type_name()).into());
            }
            Wire::Double | Wire::Float => Primitive::Number,
            Wire::Bool => Primitive::Boolean,
            Wire::String => Primitive::String,
            Wire::Bytes => Primitive::Bytes,
            _ => Primitive::Integer,
        })
    }

    /// A type is known by its name in the schema, so that it may move to another file.
    fn reference(&self, full_name: &str) -> Name {
        let full_name = full_name.trim_start_matches('.');
        let is_here = |local: &&str| {
            let head = local.split('.').next();
            self.file.message_type.iter().any(|own| Some(own.name()) == head)
                || self.file.enum_type.iter().any(|own| Some(own.name()) == head)
        };
        let local = full_name.strip_prefix(self.file.package()).map(|rest| rest.trim_start_matches('.'));
        local.filter(is_here).map_or_else(|| Name::from_iter([ABSOLUTE]) + full_name, Name::from)
    }
}

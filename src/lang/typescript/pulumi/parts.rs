//! Finds the parts of each resource and function: the interfaces that hold its inputs, state or result.
//!
//! A signature may name an interface that the file declares further down. So parts are noted while the file is read,
//! and given to their owners at its end.

use std::cell::RefCell;

use crate::lang::typescript::reader::Reader;
use crate::lang::typescript::signatures::Parameter;
use crate::link::file_api::FileApi;
use crate::model::{
    Heritage, Item, Kind, Name, PulumiItem, PulumiRole, Side, Spelling, Symbol, Twin, TwinForm,
};

struct Part {
    name: Name,
    owner: Name,
    /// The owner's.
    kind: Kind,
    side: Side,
}

/// The hooks of a layer call each other through the reader, so they share this without `&mut`.
#[derive(Default)]
pub(super) struct Parts(RefCell<Vec<Part>>);

impl Parts {
    pub fn note(&self, reader: &Reader, (owner, kind): (&str, Kind), name: Name, side: Side) {
        // The symbols of a `declare module` block are not the file's.
        if !reader.is_augmentation {
            self.0.borrow_mut().push(Part { name, owner: owner.into(), kind, side });
        }
    }

    /// Notes the type of the parameter that is called `wanted`.
    pub fn note_parameter(
        &self,
        reader: &Reader,
        owner: (&str, Kind),
        parameters: &[Parameter],
        wanted: &str,
        side: Side,
    ) {
        let parameter = parameters.iter().find(|parameter| parameter.name == wanted);
        if let Some(name) = parameter.and_then(Parameter::type_name) {
            self.note(reader, owner, name, side);
        }
    }

    /// Gives each part to its owner, and makes `getWidgetOutput` and its inputs twins of the plain forms.
    pub fn adopt(&self, api: &mut FileApi) {
        let parts = self.0.take();
        let plain_form = |api: &FileApi, name: &str| {
            let main = api.find(name.strip_suffix("Output")?)?;
            (main.kind() == Kind::Invoke && main.is_principal()).then(|| main.name.clone())
        };
        let lifted = |of: Name| Some(Twin { form: TwinForm::Lifted, of: of.into() });
        for part in &parts {
            let main = plain_form(api, &part.owner).filter(|_| part.kind == Kind::Invoke);
            let main_part =
                parts.iter().find(|other| Some(&other.owner) == main.as_ref() && other.side == part.side);
            let hand_written =
                api.find(&part.owner).and_then(Symbol::pulumi).is_some_and(|owner| owner.is_hand_written);
            let Some(symbol) = api.find_mut(&part.name) else { continue };
            let Item::Interface(interface) = &mut symbol.item else { continue };
            symbol.side = part.side;
            // What is inherited or generic stays an interface, which still gets its side from here.
            if interface.heritage != Heritage::default() {
                interface.owner = Some(Box::new(part.owner.clone().into()));
                continue;
            }
            make_pulumi(
                symbol,
                PulumiRole::part_of(main.unwrap_or_else(|| part.owner.clone()), part.kind),
                hand_written,
            );
            symbol.set_twin(
                main_part.filter(|main| main.name != part.name).and_then(|main| lifted(main.name.clone())),
            );
        }
        for index in 0..api.symbols.len() {
            let symbol = &api.symbols[index];
            if let Some(main) = plain_form(api, &symbol.name).filter(|_| symbol.kind() == Kind::Invoke) {
                api.symbols[index].set_twin(lifted(main));
                api.spellings.insert(Spelling::OutputTwins);
            }
        }
    }
}

/// Turns a plain interface into one of Pulumi's items.
pub(super) fn make_pulumi(symbol: &mut Symbol, role: PulumiRole, is_hand_written: bool) {
    let members = symbol.member_list().map(std::mem::take).unwrap_or_default();
    symbol.item = Item::Pulumi(PulumiItem { is_hand_written, ..PulumiItem::new(role, members) });
}

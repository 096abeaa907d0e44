//! Follows what a checker makes of a name that is gone: a value without a type, which gives none to its callbacks.

use super::fault::{Fault, Refusal};
use super::tracer::Tracer;
use super::value::{Entry, Site, Sort, Value};

impl Tracer<'_> {
    /// Finds the functions that are written at this place, and whose parameters would have had their types from it.
    pub fn lose_context(&mut self, entry: &Entry) {
        let at = entry.value_at;
        if self.demands_types(at) {
            self.lose_context_within(&entry.value, at);
        }
    }

    fn lose_context_within(&mut self, value: &Value, at: Site) {
        for arm in value.arms() {
            match *arm {
                Value::Function(closure) if at.contains(self.closures[closure].at) => {
                    let parameters = &self.closures[closure].function.parameters;
                    for untyped in parameters.iter().filter(|it| it.example.is_none() && it.default.is_none())
                    {
                        self.refuse(Fault::new(
                            Site { span: untyped.at, ..at },
                            Refusal::Untyped,
                            &[],
                            None,
                            Vec::new(),
                        ));
                    }
                }
                Value::Container(index)
                    if at.contains(self.containers[index].at)
                        && self.containers[index].sort != Sort::Class =>
                {
                    let inner = self.containers[index]
                        .entries
                        .clone()
                        .into_iter()
                        .filter(|it| it.value_at != at && at.contains(it.value_at));
                    inner.for_each(|it| self.lose_context_within(&it.value, it.value_at));
                }
                _ => {}
            }
        }
    }
}

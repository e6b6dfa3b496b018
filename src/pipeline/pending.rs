//! The signature of a stage that is not built yet.

pub mod symmetry {
    use crate::diagnostic::{Diagnostic, Result};
    use crate::engine::Task;

    pub struct Classes<'a>(&'a ());

    impl Classes<'_> {
        pub fn new<T>(_: &T) -> Result<Self> {
            Err(Diagnostic::error("symmetry cannot be used yet"))
        }

        pub fn order(&self) -> num_bigint::BigUint {
            1u8.into()
        }

        pub fn keeps(&self, _: &[crate::problem::Opt]) -> bool {
            true
        }

        pub fn task(&self) -> Task {
            Task::root()
        }
    }
}

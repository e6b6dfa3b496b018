//! The signatures of the stages that are not built yet. Models are refused until they are.

pub mod lower {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use crate::diagnostic::{Diagnostic, Result};
    use crate::model::Model;

    pub type Lowered = crate::dlx::Listing;

    #[derive(Clone, Copy, Debug, Default)]
    pub enum Encoding {
        #[default]
        Compact,
        Textbook,
    }

    pub struct Settings {
        pub encoding: Encoding,
        pub for_text: bool,
        pub limits: crate::limits::Limits,
        pub interrupt: Option<Arc<AtomicBool>>,
        pub deadline: Option<std::time::Instant>,
    }

    pub fn lower(_: &Arc<Model>, _: &Settings) -> Result<Lowered> {
        Err(Diagnostic::error("models cannot be lowered yet"))
    }
}

pub mod solution {
    use crate::model::Assignment;

    pub fn assignment(_: &super::lower::Lowered, _: &[crate::problem::Opt]) -> Assignment {
        Assignment::default()
    }
}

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

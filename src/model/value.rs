//! Constant values.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub type Map = IndexMap<Value, Value, FxBuildHasher>;

/// A constant. `==`, `Hash` and `Ord` are structural and total, so that any value can be a key: a
/// range equals the list of its members, and different kinds are simply unequal. The language's
/// own comparisons are `Function::Compare`.
#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Text(Arc<str>),
    Member(Arc<Enum>, u32),
    Tuple(Arc<[Value]>),
    Record(Arc<Record>),
    List(Arc<[Value]>),
    /// The list of `len` integers from `start`, not expanded.
    Range {
        start: i64,
        len: u64,
    },
    Map(Arc<Map>),
}

#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Enum {
    pub name: Arc<str>,
    pub members: Vec<Arc<str>>,
}

#[derive(Debug)]
pub struct Record {
    pub names: Arc<[Arc<str>]>,
    pub fields: Vec<Value>,
}

impl Value {
    /// The position of the kind in the total order.
    fn rank(&self) -> u8 {
        match self {
            Value::None => 0,
            Value::Bool(_) => 1,
            Value::Int(_) => 2,
            Value::Text(_) => 3,
            Value::Member(..) => 4,
            Value::Tuple(_) => 5,
            Value::Record(_) => 6,
            Value::List(_) | Value::Range { .. } => 7,
            Value::Map(_) => 8,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
    }
}

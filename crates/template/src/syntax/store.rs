//! The nodes of a tree, in one array for each type.
//!
//! Helm refuses a chart for an error in any template, so all are parsed, though most of their text
//! never runs. Nodes that refer to each other by position take a third of the memory of boxes.

use std::marker::PhantomData;
use std::ops::Index;

use super::{Block, Command, Invocation, Literal, Operand, Pipeline, Statement, Variable};

/// The position of a node.
pub struct One<T>(u32, PhantomData<T>);

/// The positions of nodes that follow each other.
pub struct Parts<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

impl<T> Parts<T> {
    pub const NONE: Self = Self { start: 0, end: 0, of: PhantomData };

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

// Deriving these would ask the same of `T`.
impl<T> Copy for One<T> {}
impl<T> Copy for Parts<T> {}

impl<T> Clone for One<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Clone for Parts<T> {
    fn clone(&self) -> Self {
        *self
    }
}

pub trait Stored: Sized {
    fn all(store: &Store) -> &Vec<Self>;
    fn all_mut(store: &mut Store) -> &mut Vec<Self>;
}

macro_rules! store {
    ($($array:ident: $node:ty,)*) => {
        #[derive(Default)]
        pub struct Store {
            $($array: Vec<$node>,)*
        }

        $(impl Stored for $node {
            fn all(store: &Store) -> &Vec<Self> {
                &store.$array
            }

            fn all_mut(store: &mut Store) -> &mut Vec<Self> {
                &mut store.$array
            }
        })*

        impl Store {
            /// Moves the nodes into arrays of their exact size, and keeps the room for the next tree.
            pub(super) fn take(&mut self) -> Self {
                let mut exact = Self { $($array: Vec::with_capacity(self.$array.len()),)* };
                $(exact.$array.append(&mut self.$array);)*
                exact
            }
        }
    };
}

store! {
    statements: Statement,
    blocks: Block,
    invocations: Invocation,
    pipelines: Pipeline,
    variables: Variable,
    commands: Command,
    operands: Operand,
    literals: Literal,
}

impl Store {
    pub(super) fn count<T: Stored>(&self) -> usize {
        T::all(self).len()
    }

    #[inline]
    pub(super) fn add<T: Stored>(&mut self, node: T) -> One<T> {
        let all = T::all_mut(self);
        all.push(node);
        One(all.len() as u32 - 1, PhantomData)
    }

    #[inline]
    pub(super) fn add_all<T: Stored>(&mut self, nodes: impl Iterator<Item = T>) -> Parts<T> {
        let all = T::all_mut(self);
        let start = all.len() as u32;
        all.extend(nodes);
        Parts { start, end: all.len() as u32, of: PhantomData }
    }

    /// Takes over the nodes of `other` from the `first` on.
    #[inline]
    pub(super) fn adopt<T: Stored>(&mut self, other: &mut Self, first: usize) -> Parts<T> {
        self.add_all(T::all_mut(other).drain(first..))
    }
}

impl<T: Stored> Index<One<T>> for Store {
    type Output = T;

    fn index(&self, one: One<T>) -> &T {
        &T::all(self)[one.0 as usize]
    }
}

impl<T: Stored> Index<Parts<T>> for Store {
    type Output = [T];

    fn index(&self, parts: Parts<T>) -> &[T] {
        &T::all(self)[parts.start as usize..parts.end as usize]
    }
}

//! Configs that are made of statements: a name, its arguments, and perhaps a block.

use super::{Checker, Setting};
use crate::table::Kind;
use helmloupe_dialects::NGINX;

/// nginx' own variables are in lower case, and each stays one word.
fn is_variable(word: Setting<'_>) -> bool {
    word.text().contains('$') && !word.text().contains(char::is_uppercase)
}

impl Checker<'_> {
    /// `block`'s value is a list of statements.
    pub fn directives(&mut self, name: &'static str, block: Setting<'_>) {
        let members: Vec<_> =
            block.value.items().iter().filter_map(Setting::of_statement).collect();
        self.members_of(name, block, &members, Self::directive);
    }

    /// A kind other than `words` and `block` is that of the only argument.
    pub fn directive(&mut self, kind: &Kind, statement: Setting<'_>) {
        let block = statement.items().last().filter(|last| last.value.is_list());
        self.directive_with(kind, statement, block);
    }

    fn directive_with(&mut self, kind: &Kind, statement: Setting<'_>, block: Option<Setting<'_>>) {
        let count = statement.words().count() as i128;
        // A variable may stand for several words, or for none.
        let is_open = || {
            statement.words().any(|word| {
                self.is_opaque(word.value) && !(self.dialect == Some(&NGINX) && is_variable(word))
            })
        };
        match (kind, block) {
            (Kind::Any, Some(_)) => self.pass_over(statement),
            (Kind::Any | Kind::Data, _) => {}
            (Kind::WithBlock(both), _) => {
                self.directive_with(&both[0], statement, None);
                block.into_iter().for_each(|block| self.block(&both[1], block));
            }
            (Kind::Either(both), _) if count != 1 || matches!(both[0], Kind::Words(..)) => {
                self.either(&mut both.iter(), statement, Self::directive);
            }
            (Kind::Block(counts, inner), Some(block)) if counts.contains(&count) => {
                self.block(inner, block);
            }
            (Kind::Words(counts, whole), None) if counts.contains(&count) => {
                self.value(whole, statement);
            }
            (Kind::Block(..) | Kind::Words(..), _) if is_open() && block.is_none() => {}
            (Kind::Block(..) | Kind::Words(..), _) => self.invalid(statement, kind.description()),
            (_, None) if count == 1 => statement.words().for_each(|word| self.value(kind, word)),
            (_, None) if is_open() => {}
            _ => self.invalid(statement, "one argument"),
        }
    }

    fn block(&mut self, kind: &Kind, block: Setting<'_>) {
        match kind {
            Kind::Any => self.pass_over(block),
            _ => self.value(kind, block),
        }
    }
}

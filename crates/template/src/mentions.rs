//! The values that a template names, whether or not a render gets that far.

use std::ops::Range;

use smallvec::SmallVec;

use super::Template;
use super::syntax::{
    Block, Callee, Command, Keyword, Operand, Parts, Pipeline, Statement, Store, Term,
};

/// Functions that look at a map without using what is in it.
const ONLY_ASK: &[&str] = &["and", "not", "empty", "hasKey", "kindIs", "typeIs", "kindOf"];

/// Functions whose constant arguments are keys into their first.
const LOOK_UP: &[&str] = &["index", "get", "hasKey"];

/// A way down some map.
#[derive(Clone, Debug, Default)]
pub struct Route<'a> {
    pub keys: Vec<&'a str>,
    /// The keys start at the chart's `.Values`. Otherwise they start at something that only a render
    /// can tell, such as the argument of an `include`.
    pub is_rooted: bool,
}

/// A block around a mention.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// Where its opening action starts.
    pub start: u32,
    pub is_in_else: bool,
}

#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub route: Route<'a>,
    /// What is inside may be used too, and not only tested or given a name.
    pub may_use_all: bool,
    /// The strings that `eq`, `ne` or `has` compare it with.
    pub compared_with: Vec<&'a str>,
    pub range: Range<usize>,
    /// Outermost first.
    pub guards: SmallVec<[Guard; 4]>,
}

impl Template {
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let (source, store) = (self.source.as_bytes(), &self.tree.store);
        let (variables, guards, found) = Default::default();
        let mut walk = Walk { source, store, variables, guards, found };
        for body in self.tree.defines.iter().map(|(_, body)| body).chain([&self.tree.main]) {
            walk.variables = vec![Route::default(); body.slots];
            walk.statements(body.statements, &Route::default());
        }
        walk.found
    }
}

struct Walk<'a> {
    source: &'a [u8],
    store: &'a Store,
    variables: Vec<Route<'a>>,
    guards: SmallVec<[Guard; 4]>,
    found: Vec<Mention<'a>>,
}

impl<'a> Walk<'a> {
    fn spelling(&self, range: Range<usize>) -> &'a str {
        str::from_utf8(&self.source[range]).unwrap_or_default()
    }

    fn statements(&mut self, statements: Parts<Statement>, dot: &Route<'a>) {
        let store = self.store;
        for statement in &store[statements] {
            let pipeline = match statement {
                Statement::Action(_, pipeline) => Some(pipeline),
                Statement::Template(invocation) => store[*invocation].argument.as_ref(),
                Statement::Block(block) => {
                    self.block(&store[*block], dot);
                    None
                }
                _ => None,
            };
            if let Some(pipeline) = pipeline {
                let route = self.pipeline(pipeline, dot, pipeline.targets.is_empty());
                self.assign(pipeline, &route);
            }
        }
    }

    fn block(&mut self, block: &'a Block, dot: &Route<'a>) {
        let is_loop = block.keyword == Keyword::Range;
        let route = self.pipeline(&block.condition, dot, is_loop);
        let route = if is_loop { Route::default() } else { route };
        self.assign(&block.condition, &route);
        let inner = if block.keyword == Keyword::If { dot } else { &route };
        for (body, dot, is_in_else) in [(block.body, inner, false), (block.otherwise, dot, true)] {
            self.guards.push(Guard { start: block.extent.start, is_in_else });
            self.statements(body, dot);
            self.guards.pop();
        }
    }

    fn assign(&mut self, pipeline: &Pipeline, route: &Route<'a>) {
        for slot in self.store[pipeline.targets].iter().filter_map(|target| target.slot) {
            if let Some(variable) = self.variables.get_mut(slot as usize) {
                variable.clone_from(route);
            }
        }
    }

    /// Returns the route to its result, if it only fetches something.
    fn pipeline(&mut self, pipeline: &'a Pipeline, dot: &Route<'a>, is_used: bool) -> Route<'a> {
        let commands = &self.store[pipeline.commands];
        let is_alone = commands.len() == 1;
        let mut route = Route::default();
        for command in commands {
            route = self.command(command, dot, is_used || !is_alone);
        }
        if is_alone { route } else { Route::default() }
    }

    fn command(&mut self, command: &'a Command, dot: &Route<'a>, is_used: bool) -> Route<'a> {
        let (store, source) = (self.store, self.source);
        let [head, arguments @ ..] = &store[command.operands] else { return Route::default() };
        let is_call = matches!(head.term, Term::Callee(_));
        if !is_call && arguments.is_empty() {
            return self.operand(head, dot, is_used);
        }
        let name = self.spelling(head.extent.range());
        let constant = |operand: &'a Operand| match &operand.term {
            Term::String(key) => store[*key].text(&source[operand.extent.range()]).as_str(),
            _ => None,
        };
        let look_up = match arguments {
            [map, keys @ ..] if LOOK_UP.contains(&name) => Some((map, keys)),
            [keys @ .., _, map] if name == "dig" => Some((map, keys)),
            _ => None,
        };
        if let Some((map, keys)) =
            look_up.filter(|(_, keys)| keys.iter().all(|k| constant(k).is_some()))
        {
            let mut route = self.operand(map, dot, false);
            keys.iter().filter_map(constant).for_each(|key| route.descend(key));
            self.record(&route, is_used && name != "hasKey", command.extent.range());
            return route;
        }
        let is_or = matches!(head.term, Term::Callee(Callee::Or));
        let uses_arguments = !ONLY_ASK.contains(&name) && (is_used || !is_or);
        let first = self.found.len();
        for argument in arguments {
            self.operand(argument, dot, uses_arguments);
        }
        if let ("eq" | "ne" | "has", [only]) = (name, &mut self.found[first..]) {
            let parts = |argument: &'a Operand| match &argument.term {
                Term::Pipeline(inner) => match &store[store[*inner].commands] {
                    [list] if source[list.extent.range()].starts_with(b"list ") => {
                        &store[list.operands]
                    }
                    _ => &[],
                },
                _ => std::slice::from_ref(argument),
            };
            only.compared_with.extend(arguments.iter().flat_map(parts).filter_map(constant));
        }
        Route::default()
    }

    fn operand(&mut self, operand: &'a Operand, dot: &Route<'a>, is_used: bool) -> Route<'a> {
        let mut route = match &operand.term {
            Term::Dot => dot.clone(),
            Term::Variable(slot) => {
                let known = slot.and_then(|slot| self.variables.get(slot as usize));
                known.cloned().unwrap_or_default()
            }
            Term::Pipeline(inner) => {
                self.pipeline(&self.store[*inner], dot, is_used && !operand.has_fields())
            }
            _ => return Route::default(),
        };
        operand.fields(self.source).for_each(|field| route.descend(self.spelling(field.range())));
        self.record(&route, is_used, operand.extent.range());
        route
    }

    fn record(&mut self, route: &Route<'a>, may_use_all: bool, range: Range<usize>) {
        if !route.keys.is_empty() {
            let (route, guards) = (route.clone(), self.guards.clone());
            self.found.push(Mention {
                route,
                may_use_all,
                compared_with: Vec::new(),
                range,
                guards,
            });
        }
    }
}

impl<'a> Route<'a> {
    fn descend(&mut self, key: &'a str) {
        if key == "Values" && !self.is_rooted {
            *self = Self { keys: Vec::new(), is_rooted: true };
        } else {
            self.keys.push(key);
        }
    }
}

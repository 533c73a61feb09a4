//! From a lowered unit to a code object.

use std::hash::BuildHasher;
use std::mem;

use pyast_optimizer::flow::{self, CodeId, Frame};
use pyast_optimizer::symbols::ScopeKind;
use rustc_hash::FxBuildHasher;

use super::Lowerer;
use super::unit::Header;
use crate::graphs::Snapshot;
use crate::{Code, Error, Stage, Variable, flags, kinds};

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn finish(&mut self) -> CodeId {
        let Header { name, first_line, positional, positional_only, keyword_only, .. } =
            self.unit.header;
        let (variables, cell_slots) = self.variables();
        let mut code = Code {
            name,
            qualified_name: self.unit.qualified_name,
            first_line,
            positional,
            positional_only,
            keyword_only,
            flags: self.flags(),
            names: self.arena.list(self.unit.names.iter().map(|(name, ())| self.keep(name))),
            variables,
            ..Code::default()
        };
        let snapshot = self.assemble(&mut code, &cell_slots).unwrap_or_else(|error| {
            self.failure.get_or_insert(Error::Flow(error));
            None
        });
        self.add(code, snapshot)
    }

    fn assemble(
        &mut self,
        code: &mut Code<'a>,
        cell_slots: &[u32],
    ) -> Result<Option<Snapshot<'a>>, flow::Error> {
        let unit = &mut *self.unit;
        let frame = Frame {
            locals: unit.locals.len() as u32,
            parameters: unit.parameters,
            cell_slots,
            free_variables: unit.free.len() as u32,
            generator_line: unit.runs_as_generator().then_some(code.first_line),
        };
        let Self { arena, stage, assembler, failure, .. } = self;
        let constants = &mut unit.constants;
        unit.code.finish_with(&unit.prologue, |graph| {
            if failure.is_some() {
                return Ok(None);
            }
            let before = (*stage == Some(Stage::Lowered)).then(|| Snapshot {
                graph: graph.clone(),
                constants: arena.slice(constants.constants()),
                cell_slots: cell_slots.into(),
            });
            code.stack_size = flow::optimize(graph, constants, &frame)?;
            code.constants = arena.slice(constants.constants());
            assembler.assemble(arena, graph, code);
            let after = (*stage == Some(Stage::Optimized)).then(|| Snapshot {
                graph: graph.clone(),
                constants: code.constants,
                cell_slots: Vec::new(),
            });
            Ok(before.or(after))
        })
    }

    /// Adds a code object to the program. As in CPython, those that differ at most in their
    /// qualified names are one constant.
    fn add(&mut self, code: Code<'a>, snapshot: Option<Snapshot<'a>>) -> CodeId {
        let hash = |code: &Code<'a>| {
            FxBuildHasher.hash_one((
                code.first_line,
                code.line_table,
                code.name,
                code.names.first(),
                code.constants.first(),
            ))
        };
        let codes = &mut self.codes;
        let entry = self.distinct.entry(
            hash(&code),
            |&index| Code { qualified_name: code.qualified_name, ..codes[index as usize] } == code,
            |&index| hash(&codes[index as usize]),
        );
        let index = *entry.or_insert(codes.len() as u32).get();
        if index as usize == codes.len() {
            codes.push(code);
            self.snapshots.extend(snapshot);
        }
        CodeId(index)
    }

    fn flags(&self) -> u32 {
        let scope = self.scope();
        let is_function = scope.kind.is_function_like();
        let is_in_class =
            scope.parent.is_some_and(|parent| self.symbols[parent].kind == ScopeKind::Class);
        let conditions = [
            (is_function, flags::OPTIMIZED | flags::NEW_LOCALS),
            (is_function && scope.is_nested, flags::NESTED),
            (scope.is_generator && !scope.is_coroutine, flags::GENERATOR),
            (!scope.is_generator && scope.is_coroutine, flags::COROUTINE),
            (scope.is_generator && scope.is_coroutine, flags::ASYNC_GENERATOR),
            (
                is_in_class
                    && matches!(scope.kind, ScopeKind::Function | ScopeKind::Comprehension(_)),
                flags::METHOD,
            ),
            (self.future.annotations, flags::FUTURE_ANNOTATIONS),
            (self.future.barry_as_flufl, flags::FUTURE_BARRY_AS_BDFL),
        ];
        conditions
            .into_iter()
            .fold(self.unit.header.flags, |all, (holds, flag)| if holds { all | flag } else { all })
    }

    /// The slots of the frame, and which of them each cell and free variable has.
    fn variables(&mut self) -> (&'a [Variable<'a>], Vec<u32>) {
        let mut variables = mem::take(&mut self.variables);
        variables.clear();
        let (unit, header) = (&*self.unit, self.unit.header);
        let has = |flag| u32::from(header.flags & flag != 0);
        let groups = [
            (header.positional_only, kinds::POSITIONAL),
            (header.positional - header.positional_only, kinds::POSITIONAL | kinds::KEYWORD),
            (header.keyword_only, kinds::KEYWORD),
            (has(flags::VARARGS), kinds::VARIADIC | kinds::POSITIONAL),
            (has(flags::VARKEYWORDS), kinds::VARIADIC | kinds::KEYWORD),
        ];
        for &position in &unit.locals {
            let name = match unit.scope.symbols.at(position).map_or("", |(name, _)| self.keep(name))
            {
                // The dot kept the parameter apart from any `format` in the annotations.
                ".format" if unit.scope.kind == ScopeKind::Annotation => "format",
                name => name,
            };
            let hidden = if unit.slots[position].was_hidden { kinds::HIDDEN } else { 0 };
            variables.push(Variable { name, kind: kinds::LOCAL | hidden });
        }
        let mut parameters = variables.iter_mut();
        for (count, kind) in groups {
            parameters.by_ref().take(count as usize).for_each(|parameter| parameter.kind |= kind);
        }
        let mut cell_slots = Vec::with_capacity(unit.cells.len() + unit.free.len());
        for (names, kind) in [(&unit.cells, kinds::CELL), (&unit.free, kinds::FREE)] {
            for (name, ()) in names.iter() {
                let local = unit
                    .scope
                    .symbols
                    .position(name)
                    .and_then(|position| unit.slots[position].local);
                let slot = local.filter(|_| kind == kinds::CELL).unwrap_or_else(|| {
                    variables.push(Variable { name: self.keep(name), kind: 0 });
                    variables.len() as u32 - 1
                });
                variables[slot as usize].kind |= kind;
                cell_slots.push(slot);
            }
        }
        self.variables = variables;
        (self.arena.slice(&self.variables), cell_slots)
    }
}

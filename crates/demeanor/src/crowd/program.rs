//! A guard or a rate as a flat list of instructions for vector code, which cannot be recursive.

use super::columns::Columns;
use crate::{
    chart::{Chart, Method, Pick, Step},
    expr::{Bounds, Expr, Input, Op, Operand},
    value::{Bits, Type},
};

/// Its result is in mask 0.
pub(super) struct Program {
    pub steps: Vec<MaskStep>,
    /// The columns that it reads. The one past the last stands for the states.
    pub columns: Vec<usize>,
    /// How many masks and registers it needs.
    pub depth: usize,
}

/// A number. Its result is in register 0.
pub(super) struct Formula {
    pub steps: Vec<LaneStep>,
    pub depth: usize,
}

/// One state's rate for one parameter.
pub(super) struct Rate {
    pub state: Step,
    /// Its parameter's position among the rated ones.
    pub position: usize,
    pub formula: Formula,
}

/// Past this many states, it is quicker to wake an agent than to look for each of a tag's.
const LARGEST_WATCHED_TAG: usize = 64;

impl Rate {
    /// In file order, which is the order of the sum.
    pub fn all(chart: &Chart) -> Vec<Self> {
        let of_state = |state| {
            let (rates, state) = (chart.resolved(state).rates.iter(), chart.table.head(state).step);
            rates.map(move |(position, rate)| Self {
                state,
                position: *position,
                formula: Formula::of(rate, chart),
            })
        };
        chart.hierarchy.all().flat_map(of_state).collect()
    }
}

impl Formula {
    pub fn of(number: &Expr, chart: &Chart) -> Self {
        let (mut program, mut steps) =
            (Program { steps: Vec::new(), columns: Vec::new(), depth: 0 }, Vec::new());
        program.add_lanes(number, 0, chart, &mut steps);
        Self { steps, depth: program.depth }
    }
}

/// A tag as an `or` of its states.
fn any_state_of(tag: u32, chart: &Chart) -> Expr {
    let mut states = chart.tagged[tag as usize]
        .iter()
        .take(LARGEST_WATCHED_TAG)
        .map(|&it| Operand::Input(Input::Active(it)));
    Expr {
        first: states.next().unwrap_or(Operand::Constant(0)),
        steps: states.map(|it| (Op::Or, it)).collect(),
    }
}

/// Works on masks, which hold a bit for each agent.
pub(super) enum MaskStep {
    Test(usize, Test),
    /// `and`, `or` or `not` on a mask, with the next as the right side.
    Logic(usize, Op),
}

pub(super) enum Test {
    Within(Bounds),
    Active(Step),
    /// True where register 0 ends up other than zero.
    Compute(Vec<LaneStep>),
}

/// Works on registers, which hold a value for each agent.
#[derive(Clone, Copy)]
pub(super) enum LaneStep {
    Load(usize, Source),
    /// Changes a register, with the next as the right side.
    Apply(usize, Op),
    ApplyConstant(usize, Op, Bits),
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Constant(Bits),
    Column(usize),
    Active(Step),
}

impl Program {
    /// Where vector code cannot evaluate a guard, any change to what it reads may flip it.
    pub fn of(guard: &Expr, chart: &Chart) -> Self {
        let is_out_of_reach = |input| match input {
            Input::Time(_) | Input::Was(..) | Input::Progress(_) => true,
            Input::Tag(tag) => chart.tagged[tag as usize].len() > LARGEST_WATCHED_TAG,
            Input::Field(_) | Input::Active(_) | Input::Guard(_) => false,
        };
        if guard.reads(is_out_of_reach) {
            Self::of_any_change([guard], chart)
        } else {
            Self::of_guard(guard, chart)
        }
    }

    fn of_guard(guard: &Expr, chart: &Chart) -> Self {
        let mut program = Self { steps: Vec::new(), columns: Vec::new(), depth: 0 };
        program.add_logic(guard, 0, chart);
        program.columns.sort_unstable();
        program.columns.dedup();
        program
    }

    /// Any change to what a pick reads may change its choice.
    pub fn of_pick(pick: &Pick, chart: &Chart) -> Self {
        let expressions = pick
            .options
            .iter()
            .flat_map(|option| option.guard.iter().map(|it| &it.whole).chain([&option.weight]));
        let mut program = Self::of_any_change(expressions, chart);
        if let Method::Model(model) = pick.method {
            program.columns.extend(chart.models[model].inputs.iter().map(|&param| param as usize));
            program.columns.sort_unstable();
        }
        program
    }

    /// A program without steps, which wakes its agents whenever something that it reads is written.
    pub fn of_any_change<'a>(
        expressions: impl IntoIterator<Item = &'a Expr>,
        chart: &Chart,
    ) -> Self {
        let mut columns: Vec<usize> =
            expressions.into_iter().flat_map(|expr| Self::of_guard(expr, chart).columns).collect();
        columns.sort_unstable();
        Self { steps: Vec::new(), columns, depth: 0 }
    }

    pub fn reads_states(&self, chart: &Chart) -> bool {
        self.columns.last() == Some(&Columns::count(chart))
    }

    fn add_logic(&mut self, guard: &Expr, mask: usize, chart: &Chart) {
        let is_logic = |(op, _): &(Op, Operand)| matches!(op, Op::And | Op::Or | Op::Not);
        let (head, logic) = guard.steps.split_at(
            guard.steps.iter().rposition(|step| !is_logic(step)).map_or(0, |last| last + 1),
        );
        self.add_test(&Expr { first: guard.first.clone(), steps: head.to_vec() }, mask, chart);
        for (op, operand) in logic {
            if *op != Op::Not {
                self.add_test(&Expr { first: operand.clone(), steps: Vec::new() }, mask + 1, chart);
            }
            self.steps.push(MaskStep::Logic(mask, *op));
        }
    }

    fn add_test(&mut self, test: &Expr, mask: usize, chart: &Chart) {
        match (&test.first, &test.steps[..]) {
            (Operand::Nested(inner), []) => return self.add_logic(inner, mask, chart),
            (Operand::Input(Input::Tag(tag)), []) => {
                return self.add_logic(&any_state_of(*tag, chart), mask, chart);
            }
            _ => {}
        }
        let mut steps = Vec::new();
        self.add_lanes(test, 0, chart, &mut steps);
        let bounds = Bounds::of(test)
            .filter(|bounds| chart.params.types[bounds.param as usize] != Type::Bool);
        let test = match (bounds, &steps[..]) {
            (Some(bounds), _) => Test::Within(bounds),
            (_, [LaneStep::Load(_, Source::Active(state))]) => Test::Active(*state),
            _ => Test::Compute(steps),
        };
        self.depth = self.depth.max(mask + 2);
        self.steps.push(MaskStep::Test(mask, test));
    }

    fn add_lanes(
        &mut self,
        expr: &Expr,
        register: usize,
        chart: &Chart,
        steps: &mut Vec<LaneStep>,
    ) {
        self.add_operand(&expr.first, register, chart, steps);
        for (op, operand) in &expr.steps {
            if let Operand::Constant(bits) = operand {
                steps.push(LaneStep::ApplyConstant(register, *op, *bits));
            } else {
                self.add_operand(operand, register + 1, chart, steps);
                steps.push(LaneStep::Apply(register, *op));
            }
        }
    }

    fn add_operand(
        &mut self,
        operand: &Operand,
        register: usize,
        chart: &Chart,
        steps: &mut Vec<LaneStep>,
    ) {
        let source = match operand {
            Operand::Nested(expr) => return self.add_lanes(expr, register, chart, steps),
            Operand::Constant(bits) => Source::Constant(*bits),
            Operand::Param(param) => Source::Column(*param as usize),
            Operand::Input(Input::Guard(guard)) => Source::Column(Columns::of_guard(chart, *guard)),
            Operand::Input(Input::Active(state)) => Source::Active(chart.table.head(*state).step),
            Operand::Input(Input::Tag(tag)) => {
                return self.add_lanes(&any_state_of(*tag, chart), register, chart, steps);
            }
            // A watched guard reads no field, and what reads the others is never evaluated here.
            Operand::Input(
                Input::Field(_) | Input::Time(_) | Input::Was(..) | Input::Progress(_),
            ) => Source::Constant(0),
        };
        match source {
            Source::Constant(_) => {}
            Source::Column(column) => self.columns.push(column),
            Source::Active(_) => self.columns.push(Columns::count(chart)),
        }
        self.depth = self.depth.max(register + 1);
        steps.push(LaneStep::Load(register, source));
    }
}

//! Short ways to write states and events in Rust.

use super::{
    ActionDef, AnimatorStateDef, ArgumentDef, EventDef, MotionDef, NodeDef, StateDef, TimeSpan,
    VariableDef,
};
use crate::{name::Name, value::Value};

impl StateDef {
    /// An empty state.
    ///
    /// ```
    /// let attack = demeanor::StateDef::new("attack").lock(0.6).on_enter("combo = combo + 1");
    /// ```
    #[inline(always)]
    pub fn new(name: impl Name) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Makes all of its children active together.
    pub fn parallel(self) -> Self {
        self.of_kind("parallel")
    }

    /// Makes entering it complete its parent.
    pub fn final_state(self) -> Self {
        self.of_kind("final")
    }

    /// Makes it lead to the child that was active when its parent was last exited.
    pub fn history(self) -> Self {
        self.of_kind("history")
    }

    /// Makes it lead to all that was active inside its parent when that was last exited.
    pub fn deep_history(self) -> Self {
        self.of_kind("deep-history")
    }

    /// Enters this state by default instead of the first child. Call it once for each region.
    pub fn initial(mut self, state: impl Name) -> Self {
        self.initial.get_or_insert_default().to.push(state.into());
        self
    }

    /// Adds a name or a path that it had in an earlier chart, by which saves still find it.
    pub fn formerly(mut self, name: impl Name) -> Self {
        self.formerly.push(name.into());
        self
    }

    /// Keeps the checker from reporting this code, here and in all inside it.
    pub fn allow(mut self, code: &str) -> Self {
        self.allow.push(code.into());
        self
    }

    /// Lets only a forced transition exit it for this long.
    pub fn lock(self, time: impl TimeSpan) -> Self {
        Self { lock: Some(time.into_text()), ..self }
    }

    /// Lets only a forced transition exit it while this expression holds.
    pub fn lock_while(self, guard: &str) -> Self {
        Self { lock: Some(guard.into()), ..self }
    }

    /// Adds an action to run on entry.
    pub fn on_enter(mut self, action: impl Into<ActionDef>) -> Self {
        self.enter.get_or_insert_default().push(action.into());
        self
    }

    /// Adds an action to run on exit.
    pub fn on_exit(mut self, action: impl Into<ActionDef>) -> Self {
        self.exit.get_or_insert_default().push(action.into());
        self
    }

    /// Adds an action to run when a push suspends it.
    pub fn on_suspend(mut self, action: impl Into<ActionDef>) -> Self {
        self.suspend.get_or_insert_default().push(action.into());
        self
    }

    /// Adds an action to run when a pop resumes it.
    pub fn on_resume(mut self, action: impl Into<ActionDef>) -> Self {
        self.resume.get_or_insert_default().push(action.into());
        self
    }

    /// Adds a tag, which holds while it is active.
    pub fn tag(mut self, tag: impl Name) -> Self {
        self.tags.get_or_insert_default().push(tag.into());
        self
    }

    /// Changes a float by this much in each second that it is active, as in `.rate("stamina", "-20")`.
    pub fn rate(mut self, param: impl Name, per_second: &str) -> Self {
        self.rates.get_or_insert_default().push((param.into(), per_second.into()));
        self
    }

    /// Takes out a state inside it with all that leads there, or the transitions with this id.
    pub fn remove(mut self, state_or_id: impl Name) -> Self {
        self.remove.push(state_or_id.into());
        self
    }

    /// Takes a key such as `"lock"` away from the state that it overrides, or from its template.
    pub fn without(mut self, key: &str) -> Self {
        self.unset.push(key.into());
        self
    }

    /// Plays a clip, or a blend of several.
    pub fn clip(self, motion: impl Into<MotionDef>) -> Self {
        Self { clip: Some(motion.into()), ..self }
    }

    /// Sets how long its clip, or one inside it, takes to fade in.
    pub fn fade(self, time: impl TimeSpan) -> Self {
        Self { fade: Some(time.into_text()), ..self }
    }

    /// Puts its clip, and those inside it, in a layer.
    pub fn layer(self, layer: impl Name) -> Self {
        Self { layer: Some(layer.into()), ..self }
    }

    /// Sets an animator value on entry. A bool is cleared on exit.
    pub fn animator(mut self, name: impl Name, value: impl Into<Value>) -> Self {
        self.animator.push((name.into(), value.into().to_string().into()));
        self
    }

    /// Names the state of a Unity Animator that it stands for.
    pub fn animator_state(self, layer: impl Name, name: impl Name) -> Self {
        Self {
            animator_state: Some(AnimatorStateDef { layer: layer.into(), name: name.into() }),
            ..self
        }
    }

    /// Runs a behaviour tree while it is active.
    pub fn tree(self, root: NodeDef) -> Self {
        Self { tree: Some(root), ..self }
    }

    /// Takes the keys that it does not have from a template. A later one wins over an earlier one.
    pub fn uses(mut self, template: impl Name) -> Self {
        self.templates.push(template.into());
        self
    }

    /// In a template, gives the value of an argument that a state leaves out.
    pub fn with_default(mut self, argument: &str, value: impl Name) -> Self {
        self.defaults.push(ArgumentDef { name: argument.into(), values: vec![value.into()] });
        self
    }

    /// Fills in one of its template's `$arguments`.
    pub fn with(mut self, argument: &str, value: impl Name) -> Self {
        self.arguments.push(ArgumentDef { name: argument.into(), values: vec![value.into()] });
        self
    }

    fn of_kind(self, kind: &str) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }
}

impl EventDef {
    /// An event with no settings.
    ///
    /// ```
    /// let hit = demeanor::EventDef::new("hit").field("damage", 0).buffer(0.15);
    /// ```
    pub fn new(name: impl Name) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a field. The default gives its type.
    pub fn field(self, name: impl Name, default: impl Into<Value>) -> Self {
        self.field_def(VariableDef::new(name, default))
    }

    /// Adds a field that has limits or named values.
    pub fn field_def(mut self, field: VariableDef) -> Self {
        self.data.push(field);
        self
    }

    /// Lets it be tried before the buffered events of a lower priority. The default is 0.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority: Some(priority.to_string().into()), ..self }
    }

    /// Keeps a newer one from replacing those that wait.
    pub fn keep_all(self) -> Self {
        Self { keep: Some("all".into()), ..self }
    }

    /// Lets it wait this long, or `"forever"`, when it enables nothing.
    pub fn buffer(self, time: impl TimeSpan) -> Self {
        Self { buffer: Some(time.into_text()), ..self }
    }

    /// Adds a name that it had in an earlier chart.
    pub fn formerly(mut self, name: impl Name) -> Self {
        self.formerly.push(name.into());
        self
    }
}

impl VariableDef {
    /// A variable whose default gives its type.
    ///
    /// ```
    /// let stamina = demeanor::VariableDef::new("stamina", 100.0).min(0).max(100);
    /// ```
    pub fn new(name: impl Name, default: impl Into<Value>) -> Self {
        let default = Some(default.into().to_string().into());
        Self { name: name.into(), default, ..Self::default() }
    }

    /// A variable that holds one of these names. The first is the default.
    pub fn one_of(name: impl Name, values: impl IntoIterator<Item = impl Name>) -> Self {
        Self {
            name: name.into(),
            one_of: values.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Adds a name that it had in an earlier chart.
    pub fn formerly(mut self, name: impl Name) -> Self {
        self.formerly.push(name.into());
        self
    }

    /// Gives its least value.
    pub fn min(self, min: impl Into<Value>) -> Self {
        Self { min: Some(min.into().to_string().into()), ..self }
    }

    /// Gives its greatest value.
    pub fn max(self, max: impl Into<Value>) -> Self {
        Self { max: Some(max.into().to_string().into()), ..self }
    }
}

impl ActionDef {
    /// An action that drops the buffered events of this name.
    pub fn clear(event: impl Name) -> Self {
        Self::Clear(vec![event.into()])
    }
}

impl<N: Name> From<N> for StateDef {
    fn from(name: N) -> Self {
        Self::new(name)
    }
}

impl<N: Name> From<N> for ActionDef {
    fn from(line: N) -> Self {
        Self::Line(line.into())
    }
}

//! A chart as plain data, and what each edit should make of it.

use fastrand::Rng;
use serde_json::{Value, json};

const NAMES: [&str; 14] = [
    "idle",
    "walk",
    "run",
    "jump",
    "dead",
    "air",
    "待机",
    "巡逻",
    "two words",
    "no",
    "2",
    "a-b",
    "it's",
    "a: b",
];

/// States, transitions and the parameter are numbered together.
pub type Id = usize;
pub const ROOT: Id = 0;
pub const PARAM: Id = 1;

#[derive(Clone, Default)]
pub struct State {
    pub id: Id,
    pub parent: Id,
    pub name: String,
    pub lock: Option<String>,
    pub links: Vec<Link>,
}

/// Its event is named after its number.
#[derive(Clone)]
pub struct Link {
    pub id: Id,
    pub target: Id,
    pub has_guard: bool,
}

#[derive(Clone)]
pub struct Model {
    /// Siblings are in their order.
    states: Vec<State>,
    pub param: String,
    last_id: Id,
}

impl Model {
    pub fn random(rng: &mut Rng) -> Self {
        let mut model = Self { states: vec![State::default()], param: "hp".into(), last_id: PARAM };
        for _ in 0..rng.usize(2..9) {
            let parent = if rng.bool() { ROOT } else { model.any(rng) };
            let id = model.add_state(parent, rng);
            model.state_mut(id).lock = rng.bool().then(|| "1s".to_owned());
        }
        for _ in 0..rng.usize(..10) {
            let (source, link) = (model.any(rng), model.new_link(rng));
            model.state_mut(source).links.push(link);
        }
        model
    }

    pub fn state(&self, id: Id) -> &State {
        self.states.iter().find(|it| it.id == id).unwrap()
    }

    fn state_mut(&mut self, id: Id) -> &mut State {
        self.states.iter_mut().find(|it| it.id == id).unwrap()
    }

    pub fn children(&self, parent: Id) -> impl Iterator<Item = &State> {
        self.states[1..].iter().filter(move |it| it.parent == parent)
    }

    fn links(&self) -> impl Iterator<Item = &Link> {
        self.states.iter().flat_map(|it| &it.links)
    }

    pub fn has(&self, id: Id) -> bool {
        id == PARAM
            || self.states.iter().any(|it| it.id == id)
            || self.links().any(|it| it.id == id)
    }

    pub fn has_namesake(&self, id: Id) -> bool {
        self.states.iter().any(|it| it.id != id && it.name == self.state(id).name)
    }

    pub fn path(&self, id: Id) -> String {
        match self.state(id) {
            State { parent: ROOT, name, .. } => name.clone(),
            State { parent, name, .. } => format!("{}/{name}", self.path(*parent)),
        }
    }

    pub fn guard(&self, link: &Link) -> Option<String> {
        link.has_guard.then(|| format!("{} > 2", self.param))
    }

    /// A state and all inside it, in the order of the file.
    fn family(&self, id: Id) -> Vec<Id> {
        [id].into_iter().chain(self.children(id).flat_map(|it| self.family(it.id))).collect()
    }

    pub fn meaning(&self) -> Vec<String> {
        let lines = self.family(ROOT).into_iter().flat_map(|id| {
            let links = self.state(id).links.iter();
            let links = links
                .map(|it| format!("- e{} {:?} {}", it.id, self.guard(it), self.path(it.target)));
            [format!("{} {:?}", self.path(id), self.state(id).lock)].into_iter().chain(links)
        });
        lines.collect()
    }

    fn any(&self, rng: &mut Rng) -> Id {
        self.states[rng.usize(..self.states.len())].id
    }

    fn any_but_root(&self, rng: &mut Rng) -> Id {
        self.states[rng.usize(1..self.states.len())].id
    }

    fn free_name(&self, parent: Id, rng: &mut Rng) -> String {
        let free =
            NAMES.into_iter().filter(|name| self.children(parent).all(|it| it.name != *name));
        rng.choice(free.collect::<Vec<_>>()).unwrap().to_owned()
    }

    fn add_state(&mut self, parent: Id, rng: &mut Rng) -> Id {
        self.last_id += 1;
        let name = self.free_name(parent, rng);
        self.states.push(State { id: self.last_id, parent, name, ..State::default() });
        self.last_id
    }

    fn new_link(&mut self, rng: &mut Rng) -> Link {
        self.last_id += 1;
        Link { id: self.last_id, target: self.any_but_root(rng), has_guard: rng.bool() }
    }

    fn keys(&self, id: Id, rest: &[Value]) -> Vec<Value> {
        let path = self.path(id);
        let states = path.split_terminator('/').flat_map(|name| [json!("states"), json!(name)]);
        states.chain(rest.iter().cloned()).collect()
    }

    /// The transitions that may have to spell their target anew, once these states have their paths.
    fn leading_to(&self, states: &[Id]) -> Vec<Id> {
        let names: Vec<&str> = states.iter().map(|&it| self.state(it).name.as_str()).collect();
        let links = self.links().filter(|it| names.contains(&self.state(it.target).name.as_str()));
        links.map(|it| it.id).collect()
    }

    /// Makes a random change. Returns the edit that should do the same, and all whose lines it may touch.
    pub fn change(&mut self, rng: &mut Rng) -> (Value, Vec<Id>) {
        loop {
            let change = match rng.u8(..8) {
                0 => self.change_key(rng),
                1..4 => self.change_state(rng),
                _ => self.change_link(rng),
            };
            if let Some(change) = change {
                return change;
            }
        }
    }

    fn change_key(&mut self, rng: &mut Rng) -> Option<(Value, Vec<Id>)> {
        let id = self.any_but_root(rng);
        let path = self.keys(id, &[json!("lock")]);
        if rng.u8(..3) == 0 {
            let new = format!("血_{}", rng.u32(..));
            let edit = json!({ "edit": "rename", "path": ["params", self.param], "to": new });
            self.param = new;
            let guarded = self.links().filter(|it| it.has_guard).map(|it| it.id);
            Some((edit, guarded.chain([PARAM]).collect()))
        } else if rng.bool() {
            let value = rng.choice(["2s", "0.50s", "min(1, 2) > 0"])?;
            self.state_mut(id).lock = Some(value.to_owned());
            Some((json!({ "edit": "set", "path": path, "value": value }), vec![id]))
        } else {
            self.state_mut(id).lock.take()?;
            Some((json!({ "edit": "remove", "path": path }), vec![id]))
        }
    }

    fn change_state(&mut self, rng: &mut Rng) -> Option<(Value, Vec<Id>)> {
        let (id, parent) = (self.any_but_root(rng), self.any(rng));
        let (old, family) = (self.path(id), self.family(id));
        let links = family.iter().flat_map(|&it| &self.state(it).links).map(|it| it.id);
        let all: Vec<Id> = links.chain(family.clone()).chain([self.state(id).parent]).collect();
        let mut touched = self.leading_to(&family);
        let edit = match rng.u8(..4) {
            0 => {
                let new = self.add_state(parent, rng);
                touched = [self.leading_to(&[new]), vec![parent]].concat();
                json!({ "edit": "add-state", "state": self.path(new) })
            }
            1 => {
                self.state_mut(id).name = self.free_name(self.state(id).parent, rng);
                touched.extend(self.leading_to(&family).into_iter().chain([id]));
                json!({ "edit": "move-state", "state": old, "to": self.path(id) })
            }
            2 if !family.contains(&parent) => {
                let name = &self.state(id).name;
                self.children(parent).all(|it| it.id == id || it.name != *name).then_some(())?;
                let at = self.states.iter().position(|it| it.id == id)?;
                let state = State { parent, ..self.states.remove(at) };
                let position = rng.usize(..=self.children(parent).count());
                let next = self.children(parent).nth(position).map(|it| it.id);
                let at = self.states.iter().position(|it| Some(it.id) == next);
                self.states.insert(at.unwrap_or(self.states.len()), state);
                touched.extend(all.into_iter().chain([parent]));
                json!({ "edit": "move-state", "state": old, "to": self.path(id), "position": position })
            }
            3 if family.len() + 1 < self.states.len() => {
                self.states.retain(|it| !family.contains(&it.id));
                for state in &mut self.states {
                    let gone = state.links.extract_if(.., |it| family.contains(&it.target));
                    touched.extend((gone.count() > 0).then_some(state.id));
                }
                touched.extend(all);
                json!({ "edit": "remove-state", "state": old })
            }
            _ => return None,
        };
        Some((edit, touched))
    }

    fn change_link(&mut self, rng: &mut Rng) -> Option<(Value, Vec<Id>)> {
        let (id, other) = (self.any(rng), self.any_but_root(rng));
        let count = self.state(id).links.len();
        let position = rng.usize(..=count);
        let mut path = self.keys(id, &[json!("transitions")]);
        if position == count && count > 0 && rng.bool() || rng.u8(..8) == 0 {
            let link = self.new_link(rng);
            let mut value = json!({ "on": format!("e{}", link.id), "to": format!("/{}", self.path(link.target)) });
            self.guard(&link).into_iter().for_each(|it| value["if"] = it.into());
            self.state_mut(id).links.insert(position, link);
            let edit =
                json!({ "edit": "insert", "path": path, "position": position, "value": value });
            return Some((edit, vec![id]));
        }
        let link = self.state(id).links.get(position)?.id;
        path.push(position.into());
        Some(match rng.u8(..3) {
            0 => {
                self.state_mut(id).links[position].target = other;
                path.push("to".into());
                let value = format!("/{}", self.path(other));
                (json!({ "edit": "set", "path": path, "value": value }), vec![link])
            }
            1 => {
                self.state_mut(id).links.remove(position);
                (json!({ "edit": "remove", "path": path }), vec![link, id])
            }
            _ => {
                let (moved, to) =
                    (self.state_mut(id).links.remove(position), rng.choice([id, other])?);
                let position = rng.usize(..=self.state(to).links.len());
                self.state_mut(to).links.insert(position, moved);
                let edit = json!({ "edit": "move-transition", "path": path, "to": self.path(to), "position": position });
                (edit, vec![link, id, to])
            }
        })
    }
}

//! What a save says of the chart that it came from, and whether another chart takes it.

use serde::{Deserialize, Serialize};

use crate::{
    chart::{Chart, Edit, Edits, Ix, Moves},
    def::joined,
    error::{Diagnostic, ErrorKind, Result},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChartRecord {
    pub name: Option<String>,
    /// What code changed while the machine ran.
    pub edits: Vec<Edit>,
    /// The paths of the states that share a name with a saved one. If that is gone, it has not
    /// moved to one of these.
    pub namesakes: Vec<String>,
}

impl ChartRecord {
    /// `first_edits` are those that the chart had when the machine was made.
    pub fn of(
        chart: &Chart,
        first_edits: Option<&Edits>,
        saved: impl IntoIterator<Item = Ix>,
    ) -> Self {
        Self {
            name: chart.def.name.as_ref().map(ToString::to_string),
            edits: chart.edits.since(first_edits),
            namesakes: chart.hierarchy.namesakes(saved),
        }
    }

    /// Says where the saved states are in `chart`, unless that refuses the save.
    pub fn admit<'a>(&self, chart: &'a Chart) -> Result<Moves<'a>> {
        const SHOWN: usize = 20;
        let refuse =
            |message, help| Diagnostic::new(message).help(help).into_error(ErrorKind::InvalidSave);
        if let (Some(saved), Some(own)) = (&self.name, &chart.def.name)
            && !chart.def.root.formerly.iter().chain([own]).any(|name| name.as_str() == saved)
        {
            let help = format!("if that was this chart's name, add `formerly: {saved}` at its top");
            return Err(refuse(format!("the save is from the chart `{saved}`, not `{own}`"), help));
        }
        let moves = Moves::new(&chart.hierarchy, &self.namesakes);
        let lacking = chart.lacking(&self.edits, &moves);
        if lacking.is_empty() {
            return Ok(moves);
        }
        let more = (lacking.len() > SHOWN).then(|| format!("and {} more", lacking.len() - SHOWN));
        let edits = joined(lacking.iter().take(SHOWN).map(ToString::to_string).chain(more));
        let help = "make them again before the load, or load the save without its edits".to_owned();
        Err(refuse(
            format!("the save is from a machine with edits that this one lacks: {edits}"),
            help,
        ))
    }
}

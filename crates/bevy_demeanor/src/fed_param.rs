//! A parameter that is written to many agents in each frame.

use bevy_log::warn;
use demeanor::{Chart, ParamId, tooling::ChartAccess};

pub(crate) struct FedParam {
    pub name: String,
    source: &'static str,
    /// The serial number of the chart that was seen last, and the parameter's id there.
    serial: Option<u32>,
    id: Option<ParamId>,
    has_warned: bool,
}

impl FedParam {
    /// `C` is the component that it is fed from.
    pub fn new<C>(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            source: std::any::type_name::<C>(),
            serial: None,
            id: None,
            has_warned: false,
        }
    }

    #[inline(always)]
    pub fn id_in(&mut self, chart: &Chart) -> Option<ParamId> {
        if self.serial != Some(chart.serial()) {
            self.look_up(chart);
        }
        self.id
    }

    #[cold]
    fn look_up(&mut self, chart: &Chart) {
        (self.serial, self.id) =
            (Some(chart.serial()), chart.try_param(&*self.name).map(|it| it.id()));
        if self.id.is_none() && !self.has_warned {
            chart.param(&*self.name).err().into_iter().for_each(|error| self.warn(error));
        }
    }

    /// Not every chart need have the parameter, but one line shows a misspelling.
    #[cold]
    pub fn warn(&mut self, error: demeanor::Error) {
        if !std::mem::replace(&mut self.has_warned, true) {
            warn!("`{}` is not fed to an agent: {error}", self.source);
        }
    }
}

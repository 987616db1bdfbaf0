use std::sync::Arc;

/// Scores a pick's options from parameters: a neural network, or any function of the game's.
///
/// The `demeanor-onnx` crate implements it for ONNX files.
///
/// ```
/// use demeanor::{Chart, Machine, OptionDef, Policy, from};
///
/// struct Coward;
///
/// impl Policy for Coward {
///     fn shape(&self) -> (usize, usize) {
///         (1, 2)
///     }
///
///     fn score(&self, inputs: &[f32], scores: &mut [f32]) {
///         for (hp, scores) in inputs.iter().zip(scores.chunks_mut(2)) {
///             scores.copy_from_slice(&[*hp, 50.0]);
///         }
///     }
/// }
///
/// let chart = Chart::builder()
///     .param("hp", 10)
///     .policy("coward", Coward)
///     .state("fight")
///     .state("flee")
///     .transition(from("fight").pick_by("coward", ["hp"], ["fight", "flee"].map(OptionDef::to)))
///     .build()?;
/// let mut enemy = Machine::new(chart);
/// enemy.start(&mut ())?;
/// assert!(enemy.is_in("flee"));
/// # Ok::<(), demeanor::Error>(())
/// ```
pub trait Policy: Send + Sync {
    /// How many inputs it reads for one agent, and how many options it scores.
    fn shape(&self) -> (usize, usize);

    /// Scores a batch. Both slices hold one agent's values after another's.
    ///
    /// It is asked an unspecified number of times, so the same inputs must give the same scores.
    /// An option whose score is not a number is never picked.
    fn score(&self, inputs: &[f32], scores: &mut [f32]);
}

impl<P: Policy + ?Sized> Policy for Arc<P> {
    fn shape(&self) -> (usize, usize) {
        (**self).shape()
    }

    fn score(&self, inputs: &[f32], scores: &mut [f32]) {
        (**self).score(inputs, scores);
    }
}

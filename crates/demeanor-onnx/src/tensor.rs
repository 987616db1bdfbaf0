//! Arrays of numbers with a shape.

/// The numbers that one tensor may hold.
const MOST_VALUES: usize = 64 << 20;

/// The reason why a model cannot run.
pub(crate) type Result<T> = std::result::Result<T, String>;

/// Ints and bools are held as floats. In a policy they are shapes, indices and masks.
#[derive(Clone, Default)]
pub(crate) struct Tensor {
    pub shape: Vec<usize>,
    /// With the last axis changing fastest.
    pub values: Vec<f32>,
    pub is_whole: bool,
}

/// How many numbers a shape holds.
pub(crate) fn size(shape: &[usize]) -> Result<usize> {
    let size = shape.iter().try_fold(1_usize, |size, &length| size.checked_mul(length.max(1)));
    let fits = size.is_some_and(|size| size <= MOST_VALUES) && shape.len() <= 8;
    fits.then(|| shape.iter().product()).ok_or_else(|| format!("the shape {shape:?} is too large"))
}

/// The shape that two broadcast to.
pub(crate) fn common_shape(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    let length =
        |shape: &[usize], back: usize| shape.len().checked_sub(back).map_or(1, |axis| shape[axis]);
    let common = |back| match (length(a, back), length(b, back)) {
        (1, length) | (length, 1) => Ok(length),
        (left, right) if left == right => Ok(left),
        _ => Err(format!("the shapes {a:?} and {b:?} do not fit")),
    };
    (1..=a.len().max(b.len())).rev().map(common).collect()
}

impl Tensor {
    pub fn new(shape: Vec<usize>, values: Vec<f32>) -> Result<Self> {
        match size(&shape)? == values.len() {
            true => Ok(Self { shape, values, is_whole: false }),
            false => Err(format!("{} numbers do not make the shape {shape:?}", values.len())),
        }
    }

    pub fn list(values: impl IntoIterator<Item = i64>) -> Self {
        let values: Vec<f32> = values.into_iter().map(|it| it as f32).collect();
        Self { shape: vec![values.len()], values, is_whole: true }
    }

    /// A tensor that has `value` of each index.
    pub fn from_fn(shape: Vec<usize>, mut value: impl FnMut(&[usize]) -> f32) -> Result<Self> {
        let mut index = vec![0; shape.len()];
        let next = |_| {
            let found = value(&index);
            for (at, &length) in index.iter_mut().zip(&shape).rev() {
                *at = (*at + 1) % length;
                if *at > 0 {
                    break;
                }
            }
            found
        };
        let values = (0..size(&shape)?).map(next).collect();
        Self::new(shape, values)
    }

    /// The number at an index. As in broadcasting, it may have more axes, and those of length 1 repeat.
    pub fn at(&self, index: &[usize]) -> f32 {
        let axes = self.shape.iter().zip(&index[index.len() - self.shape.len()..]);
        self.values[axes
            .fold(0, |offset, (&length, &at)| offset * length + if length == 1 { 0 } else { at })]
    }

    pub fn ints(&self) -> Vec<i64> {
        self.values.iter().map(|&it| it as i64).collect()
    }

    /// An axis by its number, which counts from the end if it is negative.
    pub fn axis(&self, axis: i64) -> Result<usize> {
        position(axis, self.shape.len())
    }

    pub fn whole_if(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }

    pub fn reshaped(&self, shape: Vec<usize>) -> Result<Self> {
        Ok(Self::new(shape, self.values.clone())?.whole_if(self.is_whole))
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self {
            shape: self.shape.clone(),
            values: self.values.iter().map(|&it| change(it)).collect(),
            ..*self
        }
    }

    /// Combines two number by number, with broadcasting.
    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Result<Self> {
        let zipped = if self.shape.ends_with(&other.shape) {
            let values = self.values.iter().zip(other.values.iter().cycle());
            Self::new(self.shape.clone(), values.map(|(&a, &b)| combine(a, b)).collect())
        } else {
            Self::from_fn(common_shape(&self.shape, &other.shape)?, |index| {
                combine(self.at(index), other.at(index))
            })
        };
        Ok(zipped?.whole_if(self.is_whole))
    }

    /// Folds some axes, which then have the length 1.
    pub fn reduce(
        &self,
        axes: &[usize],
        start: f32,
        fold: impl Fn(f32, f32) -> f32,
    ) -> Result<Self> {
        let lengths = self.shape.iter().enumerate();
        let shape: Vec<usize> =
            lengths.map(|(axis, &length)| if axes.contains(&axis) { 1 } else { length }).collect();
        let mut values = vec![start; size(&shape)?];
        Self::from_fn(self.shape.clone(), |index| {
            let offset = shape
                .iter()
                .zip(index)
                .fold(0, |offset, (&length, &at)| offset * length + at % length);
            values[offset] = fold(values[offset], self.at(index));
            0.0
        })?;
        Ok(Self::new(shape, values)?.whole_if(self.is_whole))
    }

    pub fn mean(&self, axes: &[usize]) -> Result<Self> {
        let sums = self.reduce(axes, 0.0, |a, b| a + b)?;
        let count = (self.values.len() / sums.values.len().max(1)) as f32;
        Ok(sums.map(|sum| sum / count))
    }

    /// Takes these positions along an axis.
    pub fn select(&self, axis: usize, positions: &[usize]) -> Result<Self> {
        let mut shape = self.shape.clone();
        shape[axis] = positions.len();
        let mut from = Vec::new();
        let selected = Self::from_fn(shape, |index| {
            index.clone_into(&mut from);
            from[axis] = positions[index[axis]];
            self.at(&from)
        });
        Ok(selected?.whole_if(self.is_whole))
    }
}

/// A position among `length`, which counts from the end if it is negative.
pub(crate) fn position(at: i64, length: usize) -> Result<usize> {
    let from_start = usize::try_from(if at < 0 { at + length as i64 } else { at }).ok();
    from_start.filter(|&it| it < length).ok_or_else(|| format!("{at} is out of range for {length}"))
}

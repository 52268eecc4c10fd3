//! A piece of a page: a formula, a line or the page itself. `y` grows downwards from its baseline.

use std::rc::Rc;

use super::file::{Image, Operators};
use super::shaping::Text;
use crate::writers::paged::Picture;

#[derive(Default)]
pub(super) struct Frame {
    pub width: f32,
    pub above: f32,
    pub below: f32,
    /// Each with its `x` and `y`, in the order in which they are painted.
    pub marks: Vec<(f32, f32, Mark)>,
}

/// Something that is painted. A mark with a `height` has its top at its `y`.
pub(super) enum Mark {
    Text(Text),
    Rectangle {
        width: f32,
        height: f32,
        colour: u32,
    },
    /// It is stroked if it has a thickness, and else filled.
    Path {
        path: Operators,
        thickness: Option<f32>,
        colour: u32,
    },
    Picture {
        image: Box<Image>,
        width: f32,
        height: f32,
    },
    Link {
        url: Rc<str>,
        width: f32,
        height: f32,
    },
    Frame(Rc<Frame>),
    Scaled {
        frame: Box<Frame>,
        across: f32,
        down: f32,
    },
}

impl Frame {
    /// It stands on its baseline. `None` if a PDF cannot hold it.
    pub fn of_picture(&Picture { ref file, orientation, width, height, .. }: &Picture) -> Option<Self> {
        let image: Box<_> = Image::of(file.extension, &file.bytes, orientation)?.into();
        let marks = vec![(0.0, -height, Mark::Picture { image, width, height })];
        Some(Self { width, above: height, below: 0.0, marks })
    }

    pub fn height(&self) -> f32 {
        self.above + self.below
    }

    pub fn mark(&mut self, x: f32, y: f32, mark: Mark) {
        self.marks.push((x, y, mark));
    }

    pub fn fill(&mut self, x: f32, y: f32, width: f32, height: f32, colour: u32) {
        self.mark(x, y, Mark::Rectangle { width, height, colour });
    }

    /// Adds another frame with its baseline at `y`, and grows to hold it.
    pub fn put(&mut self, x: f32, y: f32, other: impl Into<Rc<Self>>) {
        let other = other.into();
        self.width = self.width.max(x + other.width);
        self.above = self.above.max(other.above - y);
        self.below = self.below.max(other.below + y);
        self.mark(x, y, Mark::Frame(other));
    }

    /// Adds another frame at its right end. One of negative width moves that end back.
    pub fn push(&mut self, y: f32, other: Self) {
        let (start, end) = (self.width, self.width + other.width);
        self.put(start, y, other);
        self.width = end;
    }

    pub fn scaled(self, across: f32, down: f32) -> Self {
        let (width, above, below) = (self.width * across, self.above * down, self.below * down);
        Self { width, above, below, marks: vec![(0.0, 0.0, Mark::Scaled { frame: Box::new(self), across, down })] }
    }

    /// It is made smaller if it does not fit.
    pub fn within(self, width: f32, height: f32) -> Self {
        let scale = (width / self.width.max(1.0)).min(height / self.height().max(1.0));
        if scale < 1.0 { self.scaled(scale, scale) } else { self }
    }

    pub fn draw(&mut self, thickness: Option<f32>, colour: u32, trace: impl FnOnce(&mut Operators)) {
        let mut path = Operators::default();
        trace(&mut path);
        self.mark(0.0, 0.0, Mark::Path { path, thickness, colour });
    }
}

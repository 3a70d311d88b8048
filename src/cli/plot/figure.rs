//! What a picture is made of. Lengths are in pixels, from the top left.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster_width};

pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [0x22; 3];
pub(super) const LETTER_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);
pub(super) const LETTER_HEIGHT: usize = RasterHeight::Size16.val();

/// The layers are painted on white in the order of the fields.
#[derive(Default)]
pub(super) struct Figure {
    pub size: [usize; 2],
    pub title: String,
    /// The grid, the axes and the legend.
    pub frame: Vec<Patch>,
    /// The data, at most one patch for each pixel.
    pub data: Vec<Patch>,
    pub labels: Vec<Label>,
}

/// A rectangle, or the disc inside a square.
pub(super) struct Patch {
    pub corner: [usize; 2],
    pub size: [usize; 2],
    pub colour: Colour,
    pub round: bool,
}

impl Patch {
    pub(super) fn rectangle(corner: [usize; 2], size: [usize; 2], colour: Colour) -> Self {
        Self {
            corner,
            size,
            colour,
            round: false,
        }
    }

    pub(super) fn dot(centre: [usize; 2], width: usize, colour: Colour) -> Self {
        Self {
            corner: centre.map(|at| at - width / 2),
            size: [width; 2],
            colour,
            round: width > 2,
        }
    }
}

/// One line of text, in letters of equal width.
pub(super) struct Label {
    pub corner: [usize; 2],
    pub text: String,
}

pub(super) fn width_of(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH
}

impl Figure {
    /// Writes `text` from `left`, with its middle at the height `middle`.
    pub(super) fn write(&mut self, left: usize, middle: usize, text: impl Into<String>) {
        self.labels.push(Label {
            corner: [left, middle - LETTER_HEIGHT / 2],
            text: text.into(),
        });
    }

    pub(super) fn write_centred(&mut self, centre: usize, middle: usize, text: &str) {
        self.write(centre.saturating_sub(width_of(text) / 2), middle, text);
    }
}

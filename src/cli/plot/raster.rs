//! Figures as PNG.

use std::io;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::figure::{Colour, Figure, INK, LETTER_WIDTH, Label, Patch};

pub(super) fn encode(figure: &Figure) -> io::Result<Vec<u8>> {
    let mut canvas = Canvas::with_patches(figure);
    figure.labels.iter().for_each(|label| canvas.write(label));
    canvas.encode()
}

pub(super) struct Canvas {
    size: [usize; 2],
    pixels: Vec<Colour>,
}

impl Canvas {
    /// All of the figure but its text.
    pub(super) fn with_patches(figure: &Figure) -> Self {
        let mut canvas = Self {
            size: figure.size,
            pixels: vec![[u8::MAX; 3]; figure.size[0] * figure.size[1]],
        };
        figure
            .frame
            .iter()
            .chain(&figure.data)
            .for_each(|patch| canvas.paint(patch));
        canvas
    }

    fn blend(&mut self, [x, y]: [usize; 2], colour: Colour, cover: f64) {
        if x < self.size[0] && y < self.size[1] {
            for (old, new) in self.pixels[y * self.size[0] + x].iter_mut().zip(colour) {
                *old = (f64::from(*old) * (1.0 - cover) + f64::from(new) * cover).round() as u8;
            }
        }
    }

    fn paint(
        &mut self,
        &Patch {
            corner: [left, top],
            size: [width, height],
            colour,
            round,
        }: &Patch,
    ) {
        let radius = width as f64 / 2.0;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            // How far the pixel lies inside the disc. A pixel on the rim is blended, which smooths the edge.
            let inside = || radius + 0.5 - (x as f64 + 0.5 - radius).hypot(y as f64 + 0.5 - radius);
            self.blend(
                [left + x, top + y],
                colour,
                if round { inside().clamp(0.0, 1.0) } else { 1.0 },
            );
        }
    }

    /// The built-in font has only ASCII, so any other letter shows as `?`.
    fn write(
        &mut self,
        Label {
            corner: [left, top],
            text,
        }: &Label,
    ) {
        let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for (index, glyph) in text
            .chars()
            .filter_map(|letter| glyph(letter).or_else(|| glyph('?')))
            .enumerate()
        {
            for (y, row) in glyph.rows().enumerate() {
                for (x, &cover) in row.iter().enumerate() {
                    self.blend(
                        [left + index * LETTER_WIDTH + x, top + y],
                        INK,
                        f64::from(cover) / 255.0,
                    );
                }
            }
        }
    }

    pub(super) fn encode(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours repeat exactly, and predicting them only hides that from the compressor.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

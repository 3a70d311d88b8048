//! Figures as SVG.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::figure::{Colour, Figure, INK, LETTER_HEIGHT, Label, Patch, width_of};
use super::raster::Canvas;

/// More patches of data than this are embedded as one image, which keeps the file small and quick to show.
const MOST_SHAPES: usize = 4000;

pub(super) fn encode(figure: &Figure) -> io::Result<String> {
    let [width, height] = figure.size;
    let size = format!(r#"width="{width}" height="{height}""#);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" role="img">"#
        ),
        format!("<title>{}</title>", escaped(&figure.title)),
    ];
    if figure.data.len() > MOST_SHAPES {
        let image = BASE64_STANDARD.encode(Canvas::with_patches(figure).encode()?);
        lines
            .push(format!(r#"<image {size} style="image-rendering:pixelated" href="data:image/png;base64,{image}"/>"#));
    } else {
        lines.push(format!(r#"<rect {size} fill="white"/>"#));
        lines.push(r#"<g shape-rendering="crispEdges">"#.into());
        lines.extend(figure.frame.iter().chain(&figure.data).map(shape));
        lines.push("</g>".into());
    }
    lines.push(format!(
        r#"<g font-family="monospace" font-size="12" fill="{}">"#,
        hex(INK)
    ));
    lines.extend(figure.labels.iter().map(
        |Label {
             corner: [x, top],
             text,
         }| {
            let baseline = top + LETTER_HEIGHT * 3 / 4;
            let length = width_of(text);
            format!(
                r#"<text x="{x}" y="{baseline}" textLength="{length}">{}</text>"#,
                escaped(text)
            )
        },
    ));
    Ok(lines.join("\n") + "\n</g>\n</svg>\n")
}

fn shape(
    &Patch {
        corner: [x, y],
        size: [width, height],
        colour,
        round,
    }: &Patch,
) -> String {
    let fill = hex(colour);
    if round {
        let radius = width as f64 / 2.0;
        let [x, y] = [x, y].map(|edge| edge as f64 + radius);
        format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" shape-rendering="auto"/>"#)
    } else {
        format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#)
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

//! Lays a table out as a scatter or a heat map. Rows are binned to pixels, so the figure's size is bounded.

use super::axis::Axis;
use super::figure::{Colour, Figure, INK, LETTER_WIDTH, Patch, width_of};
use crate::base::{Budget, text};
use crate::{Certainty, Error, Result, Table, lang};

/// Blue, vermilion and a tint of orange from the Okabe-Ito palette, which colour-blind readers can tell apart.
const WON: Colour = [0x00, 0x72, 0xb2];
const LOST: Colour = [0xd5, 0x5e, 0x00];
const PERIOD: Colour = [0xf7, 0xdf, 0xa8];
const GRID: Colour = [0xe6; 3];
/// Evenly spaced samples of the viridis scale.
const VIRIDIS: [Colour; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];

/// The size of the area that holds the data.
const WIDE: [usize; 2] = [760, 420];
const SQUARE: [usize; 2] = [520, 520];
/// The margins above and below that area.
const TOP: usize = 78;
const BOTTOM: usize = 56;
/// The height of the line that holds the legend.
const LEGEND: usize = 44;
/// The room between the data and the axes, so that dots at the edge stay whole.
const PADDING: usize = 6;
/// The least distance between the ticks of an upright axis, which keeps their labels apart.
const TICK_GAP: usize = 40;
/// The name of an axis is cut to this many letters, so that it fits the narrowest chart.
const LONGEST_NAME: usize = 40;
/// A heat map shows lengths in bits once its largest value is about this many times its number of rows.
const MOST_VALUE_A_ROW: i64 = 64;

pub(super) fn draw(table: &Table, budget: &Budget) -> Result<Figure> {
    let rows = Rows::new(table, budget)?;
    let names = table.variables();
    let [across, up] = rows.extent;
    let figure = match (names, table.holds_winners()) {
        ([name], false) => {
            let mut chart = Chart::new(
                table,
                [name, rows.quantity()],
                [across, [0, rows.highest]],
                WIDE,
                0,
            );
            chart.mark_period(table);
            chart.grid();
            chart.scatter(
                &rows,
                |[x, _], value| (value != 0).then_some([x, value]),
                WON,
                "first player wins",
            )?;
            chart.scatter(
                &rows,
                |[x, _], value| (value == 0).then_some([x, 0]),
                LOST,
                "second player wins",
            )?;
            chart.figure
        }
        ([name], true) => {
            let lost = table.values().filter(|value| value.is_zero()).count() as i64;
            let mut seen = 0;
            let mut chart = Chart::new(
                table,
                [name, "lost positions so far"],
                [across, [0, lost]],
                WIDE,
                0,
            );
            chart.mark_period(table);
            chart.grid();
            let place = |[x, _]: [i64; 2], value| {
                seen += i64::from(value == 0);
                (value == 0).then_some([x, seen])
            };
            chart.scatter(&rows, place, LOST, "second player wins")?;
            chart.figure
        }
        (_, true) => {
            let mut chart = Chart::new(table, [&names[0], &names[1]], [across, up], SQUARE, 0);
            chart.grid();
            chart.scatter(
                &rows,
                |point, value| (value == 0).then_some(point),
                LOST,
                "second player wins",
            )?;
            chart.figure
        }
        (_, false) => {
            let scale = Axis {
                low: 0,
                high: rows.highest,
                length: SQUARE[1],
            };
            let room = 24 + width_of(rows.quantity()).max(26 + scale.letters() * LETTER_WIDTH);
            let mut chart = Chart::new(table, [&names[0], &names[1]], [across, up], SQUARE, room);
            chart.heat_map(&rows, scale)?;
            chart.figure
        }
    };
    Ok(figure)
}

/// A table's rows as points and values of 64 bits. With one variable the second coordinate is 0.
struct Rows<'t> {
    table: &'t Table,
    budget: &'t Budget,
    /// Values that grow exponentially would leave most of the picture blank, so their lengths in bits are shown.
    in_bits: bool,
    highest: i64,
    /// The least and the greatest value of each coordinate.
    extent: [[i64; 2]; 2],
}

impl<'t> Rows<'t> {
    fn new(table: &'t Table, budget: &'t Budget) -> Result<Self> {
        if table.is_empty() {
            return Err(Error::input(
                "the family has no members, so there is nothing to plot",
            ));
        }
        let max = table.values.max().0;
        let is_moderate = |&max: &i64| {
            table.variables().len() == 1 || max / MOST_VALUE_A_ROW <= table.len() as i64
        };
        let plain = max.to_i64().filter(is_moderate);
        let highest = plain.unwrap_or(max.bit_length() as i64);
        let mut extent = [[i64::MAX, i64::MIN]; 2];
        let rows = Self {
            table,
            budget,
            in_bits: plain.is_none(),
            highest,
            extent,
        };
        rows.each(|point, _| {
            for ([low, high], at) in extent.iter_mut().zip(point) {
                *low = at.min(*low);
                *high = at.max(*high);
            }
        })?;
        Ok(Self { extent, ..rows })
    }

    fn quantity(&self) -> &'static str {
        if self.in_bits {
            "bits in the value"
        } else {
            "value"
        }
    }

    fn each(&self, mut visit: impl FnMut([i64; 2], i64)) -> Result<()> {
        for (variables, value) in self.table.points().zip(self.table.values()) {
            self.budget.spend(1)?;
            let mut point = [0; 2];
            for ((coordinate, variable), name) in
                point.iter_mut().zip(&variables).zip(self.table.variables())
            {
                *coordinate = variable.word().ok_or_else(|| {
                    let found = text::shortened(&variable.to_string());
                    Error::input(format!(
                        "a plot needs integers below 2 ** 63, but `{name}` is {found}"
                    ))
                })?;
            }
            visit(
                point,
                if self.in_bits {
                    value.0.bit_length()
                } else {
                    value.0.saturate()
                } as i64,
            );
        }
        Ok(())
    }
}

struct Chart {
    figure: Figure,
    x: Axis,
    y: Axis,
    /// Where the data begin.
    left: usize,
    /// Where the next entry of the legend begins.
    legend: usize,
    /// The width of a dot, once the first series has set it.
    dot: Option<usize>,
}

impl Chart {
    /// An empty chart with its title and axes, and `room` to the right.
    fn new(
        table: &Table,
        names: [&str; 2],
        extent: [[i64; 2]; 2],
        size: [usize; 2],
        room: usize,
    ) -> Self {
        let [x, y] = [0, 1].map(|axis| Axis {
            low: extent[axis][0],
            high: extent[axis][1],
            length: size[axis],
        });
        let left = (30 + y.letters() * LETTER_WIDTH).max(12 + x.letters() * LETTER_WIDTH / 2);
        let width = left + x.length + room.max(x.letters() * LETTER_WIDTH / 2) + 20;
        let title = title(table, (width - left) / LETTER_WIDTH - 1);
        let mut figure = Figure {
            size: [width, TOP + y.length + BOTTOM],
            title: title.clone(),
            ..Figure::default()
        };
        figure.write(left, 20, title);
        let edge = left - PADDING;
        let floor = TOP + y.length + PADDING;
        figure.write(8, TOP - 14, fitted(names[1], LONGEST_NAME));
        figure.write_centred(
            left + x.length / 2,
            floor + 36,
            &fitted(names[0], LONGEST_NAME),
        );
        figure
            .frame
            .push(Patch::rectangle([edge, TOP], [1, y.length + PADDING], INK));
        figure.frame.push(Patch::rectangle(
            [edge, floor],
            [x.length + PADDING, 1],
            INK,
        ));
        let mut chart = Self {
            figure,
            x,
            y,
            left,
            legend: left,
            dot: None,
        };
        let [columns, rows] = chart.ticks();
        for (tick, at) in columns {
            chart
                .figure
                .frame
                .push(Patch::rectangle([at, floor], [1, 5], INK));
            chart.figure.write_centred(at, floor + 16, &tick);
        }
        for (tick, at) in rows {
            chart
                .figure
                .frame
                .push(Patch::rectangle([edge - 4, at], [4, 1], INK));
            chart.figure.write(edge - 8 - width_of(&tick), at, tick);
        }
        chart
    }

    /// For each axis, the ticks' labels and places.
    fn ticks(&self) -> [Vec<(String, usize)>; 2] {
        let across = self
            .x
            .ticks((self.x.letters() + 5) * LETTER_WIDTH)
            .into_iter();
        [
            across
                .map(|tick| (tick.to_string(), self.left + self.x.centre(tick)))
                .collect(),
            self.y
                .ticks(TICK_GAP)
                .into_iter()
                .map(|tick| (tick.to_string(), self.height(self.y.centre(tick))))
                .collect(),
        ]
    }

    /// The row of the figure that lies `pixel` above the foot of the data.
    fn height(&self, pixel: usize) -> usize {
        TOP + self.y.length - 1 - pixel
    }

    fn grid(&mut self) {
        let [columns, rows] = self.ticks();
        let frame = &mut self.figure.frame;
        frame.extend(
            columns
                .iter()
                .map(|&(_, at)| Patch::rectangle([at, TOP], [1, self.y.length], GRID)),
        );
        frame.extend(
            rows.iter()
                .map(|&(_, at)| Patch::rectangle([self.left, at], [self.x.length, 1], GRID)),
        );
    }

    fn add_to_legend(&mut self, colour: Colour, round: bool, meaning: &str) {
        self.figure.frame.push(Patch {
            round,
            ..Patch::dot([self.legend + 5, LEGEND], 10, colour)
        });
        self.figure.write(self.legend + 16, LEGEND, meaning);
        self.legend += width_of(meaning) + 40;
    }

    /// Shades the first period that is in view.
    fn mark_period(&mut self, table: &Table) {
        let Some((preperiod, period)) = table.period else {
            return;
        };
        let first = self.x.low.max(preperiod as i64);
        if first <= self.x.high {
            let last = first.saturating_add(period as i64 - 1).min(self.x.high);
            let start = self.x.share(first).start;
            let end = self.x.share(last).end;
            let size = [(end - start).max(2), self.y.length];
            self.figure
                .frame
                .push(Patch::rectangle([self.left + start, TOP], size, PERIOD));
            self.add_to_legend(
                PERIOD,
                false,
                &format!("period {period} from {preperiod}, proved"),
            );
        }
    }

    /// Draws a dot for each row to which `place` gives a point. The more pixels are hit, the smaller the dots.
    fn scatter(
        &mut self,
        rows: &Rows,
        mut place: impl FnMut([i64; 2], i64) -> Option<[i64; 2]>,
        colour: Colour,
        meaning: &str,
    ) -> Result<()> {
        let across = self.x.length;
        let mut hit = vec![false; across * self.y.length];
        rows.each(|point, value| {
            if let Some([x, y]) = place(point, value) {
                hit[self.y.centre(y) * across + self.x.centre(x)] = true;
            }
        })?;
        let pixels: Vec<usize> = (0..hit.len()).filter(|&pixel| hit[pixel]).collect();
        let width = *self.dot.get_or_insert(match pixels.len() {
            ..=400 => 7,
            401..=2000 => 5,
            2001..=8000 => 3,
            8001..=40_000 => 2,
            _ => 1,
        });
        for pixel in pixels {
            let centre = [self.left + pixel % across, self.height(pixel / across)];
            self.figure.data.push(Patch::dot(centre, width, colour));
        }
        self.add_to_legend(colour, true, meaning);
        Ok(())
    }

    /// Colours each cell by its value, or by their mean where cells share a pixel.
    fn heat_map(&mut self, rows: &Rows, scale: Axis) -> Result<()> {
        #[derive(Clone, Default)]
        struct Bin {
            size: [usize; 2],
            sum: f64,
            count: f64,
        }
        let across = self.x.length;
        let mut bins = vec![Bin::default(); across * self.y.length];
        rows.each(|[x, y], value| {
            let x = self.x.share(x);
            let y = self.y.share(y);
            let bin = &mut bins[y.start * across + x.start];
            *bin = Bin {
                size: [x.len(), y.len()],
                sum: bin.sum + value as f64,
                count: bin.count + 1.0,
            };
        })?;
        let colour = |value: f64| viridis(value / scale.high.max(1) as f64);
        for (pixel, Bin { size, sum, count }) in bins
            .into_iter()
            .enumerate()
            .filter(|(_, bin)| bin.count > 0.0)
        {
            let corner = [
                self.left + pixel % across,
                self.height(pixel / across + size[1] - 1),
            ];
            self.figure
                .data
                .push(Patch::rectangle(corner, size, colour(sum / count)));
        }
        let bar = self.left + across + 20;
        for pixel in (0..scale.length).step_by(4) {
            let value =
                ((pixel + 2) as f64 / scale.length as f64 * (scale.high as f64 + 1.0)).floor();
            self.figure.frame.push(Patch::rectangle(
                [bar, self.height(pixel + 3)],
                [18, 4],
                colour(value),
            ));
        }
        for tick in scale.ticks(TICK_GAP) {
            self.figure
                .write(bar + 24, self.height(scale.centre(tick)), tick.to_string());
        }
        self.figure.write(bar, TOP - 14, rows.quantity());
        Ok(())
    }
}

/// The colour at `share` of the way along the scale.
fn viridis(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
    let index = (place as usize).min(VIRIDIS.len() - 2);
    std::array::from_fn(|channel| {
        let [from, to] = [index, index + 1].map(|sample| f64::from(VIRIDIS[sample][channel]));
        (from + (to - from) * (place - index as f64)).round() as u8
    })
}

fn title(table: &Table, letters: usize) -> String {
    let subject = if table.holds_winners() {
        "Lost positions"
    } else {
        "Values"
    };
    let doubt = if table.certainty() == Certainty::Conjectured {
        " (conjectured)"
    } else {
        ""
    };
    fitted(
        &format!("{subject}{doubt} of {}", lang::uncommented(&table.family)),
        letters,
    )
}

/// `text` on one line of at most `letters` letters.
fn fitted(text: &str, letters: usize) -> String {
    let line = text::caption(text);
    if line.chars().count() <= letters {
        line
    } else {
        line.chars()
            .take(letters - 3)
            .chain("...".chars())
            .collect()
    }
}

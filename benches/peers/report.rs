//! One Markdown table for each group, printed row by row.

use crate::timing::Timed;

/// Which way a group's ratios run.
#[derive(Clone, Copy)]
pub enum Ratio {
    /// The first column's time over the second's. Less is better.
    Cost,
    /// The second column's time over the first's. More is better.
    SpeedUp,
}

pub struct Table {
    title: &'static str,
    columns: [&'static str; 2],
    kind: Ratio,
    started: bool,
    ratios: Vec<f64>,
}

impl Table {
    pub fn new(title: &'static str, columns: [&'static str; 2], kind: Ratio) -> Self {
        Self {
            title,
            columns,
            kind,
            started: false,
            ratios: Vec::new(),
        }
    }

    pub fn row(&mut self, case: &str, ours: &Timed, peer: Option<&Timed>) {
        if !std::mem::replace(&mut self.started, true) {
            let ([first, second], title) = (self.columns, self.title);
            let ratio = match self.kind {
                Ratio::Cost => "Times as long",
                Ratio::SpeedUp => "Times as fast",
            };
            println!("\n### {title}\n\n| Case | {first} | {second} | {ratio} |\n|---|--:|--:|--:|");
        }
        let Some(peer) = peer else {
            return println!("| {case} | {} | not run | |", duration(ours));
        };
        let ratio = match self.kind {
            Ratio::Cost => ours.seconds / peer.seconds,
            Ratio::SpeedUp => peer.seconds / ours.seconds,
        };
        self.ratios.push(ratio);
        println!(
            "| {case} | {} | {} | {ratio:.2} |",
            duration(ours),
            duration(peer)
        );
    }

    /// Prints the geometric mean, if there are several ratios.
    pub fn finish(self) {
        if self.ratios.len() > 1 {
            let mean = (self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>()
                / self.ratios.len() as f64)
                .exp();
            println!("| Geometric mean | | | {mean:.2} |");
        }
    }
}

fn duration(timed: &Timed) -> String {
    if timed.seconds < 1.0 {
        format!("{:.1} ms", timed.seconds * 1000.0)
    } else {
        format!("{:.2} s", timed.seconds)
    }
}

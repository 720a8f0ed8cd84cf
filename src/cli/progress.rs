//! Long work on the terminal: its bar, its stage, and what it has settled in case of Ctrl-C.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use console::{Term, truncate_str};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use crate::answer::page::Page;
use crate::language::text::harmless;
use crate::report::terminal;
use crate::study::play::{Meter, Progress};

/// Work that is over sooner shows no bar.
const DELAY: Duration = Duration::from_millis(400);
const LENGTH: u64 = 1_000_000;
const DRAWS_A_SECOND: u8 = 20;

/// Ways to lay out the line, from the widest, each with the columns that it takes before the stage.
const LAYOUTS: [(&str, usize); 4] = [
    ("{bar:40} {percent}%, about {eta} left  {msg}", 64),
    ("{bar:20} {percent}%, about {eta} left  {msg}", 44),
    ("{bar:10} {percent}%  {msg}", 17),
    ("{percent}%  {msg}", 6),
];

static UNDER_WAY: Mutex<Vec<Arc<Bar>>> = Mutex::new(Vec::new());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn follow<T>(is_quiet: bool, work: impl FnOnce(&dyn Progress) -> T) -> T {
    let bar = Arc::new(Bar {
        bar: ProgressBar::with_draw_target(Some(LENGTH), ProgressDrawTarget::hidden()),
        meter: Meter::default(),
        is_waiting: AtomicBool::new(!is_quiet && !ProgressDrawTarget::stderr().is_hidden()),
        settled: Mutex::default(),
    });
    bar.stage("");
    locked(&UNDER_WAY).push(bar.clone());
    let result = work(&*bar);
    bar.clear();
    locked(&UNDER_WAY).retain(|other| !Arc::ptr_eq(other, &bar));
    result
}

/// Clears the bars, and gives `end` what the work under way has settled. Until `end` returns, that
/// work cannot go on to write its report.
pub fn interrupt(end: impl FnOnce(Vec<String>)) {
    let bars = locked(&UNDER_WAY);
    bars.iter().for_each(|bar| bar.clear());
    end(bars.iter().filter_map(|bar| locked(&bar.settled).take()).collect());
}

struct Bar {
    bar: ProgressBar,
    meter: Meter,
    /// Whether it is yet to be shown.
    is_waiting: AtomicBool,
    settled: Mutex<Option<String>>,
}

impl Bar {
    fn show_if_due(&self) {
        if self.is_waiting.load(Ordering::Relaxed)
            && self.bar.elapsed() > DELAY
            && self.is_waiting.swap(false, Ordering::Relaxed)
        {
            let screen = Box::new(Screen(Term::buffered_stderr()));
            self.bar.set_draw_target(ProgressDrawTarget::term_like_with_hz(screen, DRAWS_A_SECOND));
        }
    }

    fn clear(&self) {
        self.is_waiting.store(false, Ordering::Relaxed);
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }
}

impl Progress for Bar {
    fn expect(&self, trajectories: u64) {
        self.meter.expect(trajectories);
    }

    fn advance(&self, trajectories: u64) {
        let [before, after] =
            self.meter.advance(trajectories).map(|it| (it * LENGTH as f64) as u64);
        self.bar.inc(after - before);
        self.show_if_due();
    }

    fn stage(&self, text: &str) {
        let (layout, text) = fitted(text, Screen(Term::stderr()).width().into());
        let style = ProgressStyle::with_template(layout);
        // The last stage may be too long for the new layout.
        self.bar.set_message("");
        self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        self.show_if_due();
        self.bar.set_message(text);
    }

    fn settled(&self, page: &Page) {
        let text = terminal::text(page);
        *locked(&self.settled) = Some(text);
    }
}

/// The widest layout that leaves room for the stage, and as much of the stage as fits on one line.
fn fitted(stage: &str, width: usize) -> (&'static str, String) {
    let stage = harmless(stage).replace('\n', " ");
    let needed = console::measure_text_width(&stage);
    let [.., narrowest] = LAYOUTS;
    let (layout, taken) =
        LAYOUTS.into_iter().find(|(_, taken)| taken + needed <= width).unwrap_or(narrowest);
    (layout, truncate_str(&stage, width.saturating_sub(taken).max(1), "…").into())
}

/// Standard error, less its last columns. A bar is padded to the full width, so the `^C` that a
/// terminal echoes would start a new line, and that line would be cleared in place of the bar's.
#[derive(Debug)]
struct Screen(Term);

impl TermLike for Screen {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(3).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_is_one_harmless_line_that_fits() {
        assert_eq!(fitted("a\n\u{1b}[2J{bar}", 200), (LAYOUTS[0].0, "a \u{fffd}[2J{bar}".into()));
        assert_eq!(fitted("Best so far: £3", 40), (LAYOUTS[2].0, "Best so far: £3".into()));
        assert_eq!(fitted("££££££££", 11), (LAYOUTS[3].0, "££££…".into()));
    }
}

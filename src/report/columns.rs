//! Shows two runs side by side: the two calls of a failed `relates` or `determines` clause, or one
//! call in two versions of the program.

use super::text::printable;
use console::{Alignment, measure_text_width, pad_str, style};

/// The width of a column. With the margins, two columns fit a line of 120.
const WIDEST: usize = 56;

/// A longer statement is cut short on the screen; `summary.json` has all of it.
const MOST_ROWS: usize = 36;

/// A row where the sides differ has a `!` between them.
pub fn side_by_side(sides: &[Vec<String>; 2], headings: [&str; 2]) -> Vec<String> {
    let count = sides[0].len().max(sides[1].len());
    let mut rows = Vec::new();
    for index in 0..count {
        // The calls that are compared come last, and stand in one row.
        let [left, right] = sides.each_ref().map(|side| {
            let statement = (index + side.len()).checked_sub(count).map(|own| &side[own]);
            statement.map(|text| wrapped(&printable(text))).unwrap_or_default()
        });
        let piece = |pieces: &[String], row: usize| pieces.get(row).cloned().unwrap_or_default();
        rows.extend(
            (0..left.len().max(right.len())).map(|row| [piece(&left, row), piece(&right, row)]),
        );
    }
    let widths = rows.iter().map(|[left, _]| measure_text_width(left));
    let width = widths.fold(headings[0].len(), usize::max);
    let line = |[left, right]: [&str; 2], between| {
        format!("{} {between} {right}", pad_str(left, width, Alignment::Left, None))
    };
    let body = rows.iter().map(|[left, right]| {
        let text = line([left, right], if left == right { '|' } else { '!' });
        let text = style(text.trim_end().to_owned()).cyan();
        if left == right { text } else { text.bold() }
    });
    let heading = style(line(headings, '|')).dim();
    std::iter::once(heading).chain(body).map(|row| format!("    {row}")).collect()
}

/// Breaks before each nested `new`, so that equal arguments stay beside each other, and else after
/// a comma.
fn wrapped(statement: &str) -> Vec<String> {
    if measure_text_width(statement) <= WIDEST {
        return vec![statement.to_owned()];
    }
    let mut rows = vec![String::new()];
    for word in statement.split_inclusive([' ', '{']) {
        let mut letters = word.chars().peekable();
        while letters.peek().is_some() {
            let piece: String = letters.by_ref().take(WIDEST - 2).collect();
            let row = &rows[rows.len() - 1];
            let is_argument = piece == "new " && row.trim_end().ends_with([',', '{']);
            if is_argument || measure_text_width(row) + measure_text_width(&piece) > WIDEST {
                rows.push("  ".to_owned());
            }
            rows.last_mut().into_iter().for_each(|row| row.push_str(&piece));
        }
    }
    if rows.len() > MOST_ROWS {
        rows.splice(MOST_ROWS.., ["  ...".to_owned()]);
    }
    rows.into_iter().map(|row| row.trim_end().to_owned()).collect()
}

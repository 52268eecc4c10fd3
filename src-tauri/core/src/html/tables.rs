//! Tables, drawn with their own elements or as a grid with ARIA roles.

use std::mem;

use dom_query::NodeRef;

use super::structures::number;
use super::writer::{Kind, Writer, join};
use super::{Selector, find, outermost, select, selector};
use crate::markdown;

static GRID: Selector = selector!("[role=table], [role=grid]");
static ROW: Selector = selector!("tr, [role=row]");
static CELL: Selector = selector!("td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]");
static COLUMN_HEADER: Selector = selector!("[role=columnheader]");
static TABLE: Selector = selector!("table");

/// Spanned cells are written out, so a span is bounded.
const WIDEST_SPAN: usize = 50;

/// Whether `node` is a table by its role. One that only wraps a real table, or shows no columns, is none.
pub(super) fn is_grid(node: NodeRef<'_>) -> bool {
    GRID.matches(node)
        && find(node, &TABLE).is_none()
        && find(node, &CELL).is_some_and(|first| COLUMN_HEADER.matches(first) || find(node, &ROW).is_some())
}

/// The cells of each row. A grid may have no rows, and then its headers tell how many cells make one.
fn rows_of(table: NodeRef<'_>) -> Vec<Vec<NodeRef<'_>>> {
    if find(table, &ROW).is_some() {
        return select(table, &ROW).map(|row| select(row, &CELL).collect()).collect();
    }
    let cells: Vec<_> = select(table, &CELL).collect();
    let width = cells.iter().take_while(|cell| COLUMN_HEADER.matches(**cell)).count();
    cells.chunks(width.max(1)).map(<[_]>::to_vec).collect()
}

impl Writer<'_> {
    /// The first row is the header. A cell that spans others is followed by empty ones.
    pub(super) fn table(&mut self, table: NodeRef<'_>) {
        let beside_cells = outermost(table, |node| CELL.matches(*node) || node.has_name("caption") || node.is_text());
        let caption = join(&self.blocks_of(beside_cells.filter(|node| !CELL.matches(*node))));
        self.block(Kind::Paragraph, caption);

        let mut rows: Vec<Vec<String>> = Vec::new();
        // For each column, the first row that no cell above reaches into.
        let mut free_from: Vec<usize> = Vec::new();
        for cells in rows_of(table) {
            let mut row = Vec::new();
            for cell in cells {
                while free_from.get(row.len()).is_some_and(|free| *free > rows.len()) {
                    row.push(String::new());
                }
                let span = |name| number(cell, name).unwrap_or(1).clamp(1, WIDEST_SPAN);
                let columns = row.len()..row.len() + span("colspan");
                row.push(self.cell(cell));
                row.resize(columns.end, String::new());
                free_from.resize(free_from.len().max(columns.end), 0);
                free_from[columns].fill(rows.len() + span("rowspan"));
            }
            rows.extend(Some(row).filter(|row| !row.is_empty()));
        }
        if self.in_line {
            self.block(Kind::Other, rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n\n"));
        } else if let Some((headers, rows)) = rows.split_first_mut() {
            headers.resize(free_from.len(), String::new());
            self.block(Kind::Other, markdown::table(headers, rows));
        }
    }

    /// The name of a column that can be sorted is on a button.
    fn cell(&mut self, cell: NodeRef<'_>) -> String {
        let is_header = COLUMN_HEADER.matches(cell) || cell.has_name("th");
        let is_on_button = is_header && self.markup.texts(cell).next().is_none();
        let outer = mem::replace(&mut self.reads_buttons, is_on_button);
        let text = self.line_of(cell, "<br>");
        self.reads_buttons = outer;
        text
    }
}

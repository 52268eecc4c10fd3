//! The drawing commands of a page or a glyph, each after its operands.
//!
//! `pdf-writer` would spell a glyph in eight bytes and a number in nine digits, and all of that would be compressed.

use pdf_writer::Ref;

#[derive(Default)]
pub(in crate::writers::pdf) struct Operators(Vec<u8>);

/// What commands call a font or a picture.
pub(super) fn name_of(id: Ref) -> String {
    format!("R{}", id.get())
}

impl Operators {
    pub fn move_to(&mut self, x: f32, y: f32) {
        self.add(&[x, y], "m");
    }

    pub fn line_to(&mut self, x: f32, y: f32) {
        self.add(&[x, y], "l");
    }

    pub fn cubic_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(&[x1, y1, x2, y2, x, y], "c");
    }

    pub fn close(&mut self) {
        self.add(&[], "h");
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub(super) fn add(&mut self, operands: &[f32], operator: &str) -> &mut Self {
        operands.iter().for_each(|operand| self.number(*operand));
        self.raw(operator.as_bytes()).raw(b"\n")
    }

    /// Adds `0xRRGGBB` as the operands of a command.
    pub(super) fn colour(&mut self, colour: u32, operator: &str) -> &mut Self {
        let [_, red, green, blue] = colour.to_be_bytes().map(|part| f32::from(part) / 255.0);
        self.add(&[red, green, blue], operator)
    }

    /// Adds the name of a font or a picture as an operand.
    pub(super) fn name(&mut self, id: Ref) -> &mut Self {
        self.raw(b"/R").integer(id.get().into()).raw(b" ")
    }

    pub(super) fn integer(&mut self, number: i64) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number).as_bytes())
    }

    /// Adds a byte of a string, between its brackets.
    pub(super) fn string_byte(&mut self, byte: u8) {
        match byte {
            b'(' | b')' | b'\\' => self.0.extend([b'\\', byte]),
            b'\r' => self.0.extend(b"\\r"),
            _ => self.0.push(byte),
        }
    }

    #[inline]
    pub(super) fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// To three decimal places, which is finer than any printer.
    fn number(&mut self, number: f32) {
        let thousandths = (f64::from(number.abs()) * 1000.0 + 0.5) as i64;
        if number < 0.0 && thousandths > 0 {
            self.raw(b"-");
        }
        self.integer(thousandths / 1000);
        if thousandths % 1000 > 0 {
            let digits = [100, 10, 1].map(|place| b'0' + (thousandths / place % 10) as u8);
            let zeros = digits.iter().rev().take_while(|digit| **digit == b'0').count();
            self.raw(b".").raw(&digits[..digits.len() - zeros]);
        }
        self.raw(b" ");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_short() {
        let mut operators = Operators::default();
        operators.add(&[0.0, -0.0001, 12.0, -1.5, 0.05, 2.0004, 9.9996, 0.125], "x");
        assert_eq!(operators.as_bytes(), b"0 0 12 -1.5 0.05 2 10 0.125 x\n");
    }
}

//! The signs of maths that grow with what they hold. They are drawn, since a system need not have a maths font.

use super::file::Operators;
use super::frame::Frame;
use super::shaping::Pen;

/// The thickness of a fraction's line, in ems.
pub(super) const RULE: f32 = 0.048;

type Point = (f32, f32);

/// A sign whose shape is given in a square from (0, 0) at its top left to (1, 1), and stretched to its size.
struct Sign {
    frame: Frame,
    pen: Pen,
    /// Takes a point of the square to the frame.
    place: Box<dyn Fn(Point) -> Point>,
}

impl Sign {
    /// It stands on its baseline.
    fn new(pen: Pen, width: f32, height: f32, turn: fn(Point) -> Point) -> Self {
        let place = move |point| {
            let (x, y) = turn(point);
            (x * width, (y - 1.0) * height)
        };
        Self { frame: Frame { width, above: height, ..Frame::default() }, pen, place: Box::new(place) }
    }

    fn lines(self, points: &[Point]) -> Self {
        self.traced(Some(RULE), points, |path, rest| rest.iter().for_each(|(x, y)| path.line_to(*x, *y)))
    }

    /// After its start, each three points are two handles and the end of a curve. Without a thickness it is filled.
    fn curves(self, thickness: Option<f32>, points: &[Point]) -> Self {
        self.traced(thickness, points, |path, rest| {
            for [a, b, end] in rest.as_chunks().0 {
                path.cubic_to(a.0, a.1, b.0, b.1, end.0, end.1);
            }
        })
    }

    fn traced(mut self, thickness: Option<f32>, points: &[Point], trace: fn(&mut Operators, &[Point])) -> Self {
        let points: Vec<_> = points.iter().map(|point| (self.place)(*point)).collect();
        self.frame.draw(thickness.map(|ems| ems * self.pen.size), self.pen.colour, |path| {
            path.move_to(points[0].0, points[0].1);
            trace(path, &points[1..]);
        });
        self
    }

    /// An opening brace whose curls each take `curl` of its length.
    fn brace(self, curl: f32) -> Self {
        let curl = curl.min(0.25);
        let half = [
            (0.85, 0.0),
            (0.5, 0.0),
            (0.5, curl / 2.0),
            (0.5, curl),
            (0.5, curl),
            (0.5, 0.5 - curl),
            (0.5, 0.5 - curl),
            (0.5, 0.5 - curl / 2.0),
            (0.5, 0.5),
            (0.15, 0.5),
        ];
        self.curves(Some(RULE * 1.2), &half).curves(Some(RULE * 1.2), &half.map(|(x, y)| (x, 1.0 - y)))
    }
}

/// A bracket that stands on its baseline, or `None` for one that has no drawing.
pub(super) fn bracket(bracket: &str, height: f32, pen: Pen) -> Option<Frame> {
    let is_closer = ")]}⟩⌉⌋".contains(bracket);
    let width = pen.size * (0.34 + 0.04 * height / pen.size).min(0.6);
    let sign = Sign::new(pen, width, height, if is_closer { |(x, y)| (1.0 - x, y) } else { |point| point });
    let square = [(0.85, 0.0), (0.4, 0.0), (0.4, 1.0), (0.85, 1.0)];
    let upright = |x| [(x, 0.0), (x, 1.0)];
    let sign = match bracket {
        "(" | ")" => {
            let (outer, inner) =
                ([(0.9, 0.0), (-0.05, 0.2), (-0.05, 0.8), (0.9, 1.0)], [(0.2, 0.8), (0.2, 0.2), (0.9, 0.0)]);
            sign.curves(None, &[&outer[..], &inner].concat()).curves(Some(RULE / 3.0), &outer)
        }
        "[" | "]" => sign.lines(&square),
        "⌈" | "⌉" => sign.lines(&square[..3]),
        "⌊" | "⌋" => sign.lines(&square[1..]),
        "{" | "}" => sign.brace(0.3 * pen.size / height),
        "⟨" | "⟩" => sign.lines(&[(0.85, 0.0), (0.2, 0.5), (0.85, 1.0)]),
        "|" | "∣" => sign.lines(&upright(0.5)),
        "‖" | "∥" => sign.lines(&upright(0.32)).lines(&upright(0.68)),
        _ => return None,
    };
    Some(sign.frame)
}

/// The hook of a root, which stands on its baseline, with a line of `length` from its top.
pub(super) fn radical(height: f32, length: f32, pen: Pen) -> Frame {
    let width = pen.size * (0.5 + 0.06 * height / pen.size).min(0.8);
    let hook = (0.5 * pen.size / height).min(0.45);
    let points = [(0.05, 1.0 - hook * 0.85), (0.22, 1.0 - hook), (0.5, 1.0), (1.0, 0.0), (1.0 + length / width, 0.0)];
    let thick = [points[1], points[1], points[2], points[2]];
    Sign::new(pen, width, height, |point| point).lines(&points).curves(Some(RULE * 1.6), &thick).frame
}

/// An accent in its combining form, or a brace, that stands on its baseline. `None` for one that has no drawing.
pub(super) fn accent(accent: &str, width: f32, pen: Pen) -> Option<Frame> {
    let sign = |height: f32| Sign::new(pen, width, height * pen.size, |point| point);
    let dots = |places: &[f32]| {
        let dot = |sign: Sign, ems: &f32| {
            let [left, right] = [0.0, 0.001].map(|step| (0.5 + ems * pen.size / width + step, 0.5));
            sign.curves(Some(0.11), &[left, left, right, right])
        };
        places.iter().fold(sign(0.11), dot)
    };
    let barb = (0.16 * pen.size / width).min(0.5);
    let shaft = || sign(0.2).lines(&[(0.0, 0.5), (1.0, 0.5)]);
    let (left_head, right_head) =
        ([(barb, 0.0), (0.0, 0.5), (barb, 1.0)], [(1.0 - barb, 0.0), (1.0, 0.5), (1.0 - barb, 1.0)]);
    let brace = |turn| Sign::new(pen, width, 0.42 * pen.size, turn).brace(0.3 * pen.size / width);
    let sign = match accent {
        "\u{302}" => sign(0.15).lines(&[(0.1, 1.0), (0.5, 0.0), (0.9, 1.0)]),
        "\u{30c}" => sign(0.15).lines(&[(0.1, 0.0), (0.5, 1.0), (0.9, 0.0)]),
        "\u{303}" => sign(0.1).curves(Some(RULE), &[(0.05, 0.9), (0.3, -1.0), (0.7, 2.0), (0.95, 0.1)]),
        "\u{304}" | "\u{305}" | "\u{332}" | "‾" | "¯" | "_" => sign(RULE).lines(&[(0.02, 0.5), (0.98, 0.5)]),
        "\u{307}" => dots(&[0.0]),
        "\u{308}" => dots(&[-0.1, 0.1]),
        "\u{20db}" => dots(&[-0.18, 0.0, 0.18]),
        "\u{20d6}" => shaft().lines(&left_head),
        "\u{20d7}" => shaft().lines(&right_head),
        "\u{20e1}" => shaft().lines(&left_head).lines(&right_head),
        "⏞" => brace(|(x, y)| (y, x)),
        "⏟" => brace(|(x, y)| (y, 1.0 - x)),
        _ => return None,
    };
    Some(sign.frame)
}

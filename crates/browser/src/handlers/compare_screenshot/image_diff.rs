//! Compares two images pixel by pixel. No I/O.

use std::collections::BTreeMap;

use image::{Rgb, RgbImage};
use tabd_protocol::element::Rect;

/// Changed pixels in adjacent cells of this size form one region.
const CELL_SIZE: u32 = 16;
const MAX_REGIONS: usize = 20;
const CHANGED_COLOR: Rgb<u8> = Rgb([230, 0, 40]);

pub struct ImageDiff {
    pub changed_pixels: u64,
    /// The actual image, faded, with the changed pixels in red.
    pub image: RgbImage,
    /// The largest first.
    pub regions: Vec<Rect>,
}

/// Inclusive pixel bounds.
#[derive(Clone, Copy)]
struct Bounds {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Bounds {
    fn extend(&mut self, other: Self) {
        self.left = self.left.min(other.left);
        self.top = self.top.min(other.top);
        self.right = self.right.max(other.right);
        self.bottom = self.bottom.max(other.bottom);
    }

    fn to_rect(self) -> Rect {
        Rect {
            x: self.left.into(),
            y: self.top.into(),
            width: (self.right - self.left + 1).into(),
            height: (self.bottom - self.top + 1).into(),
        }
    }
}

fn fade_pixel(pixel: &Rgb<u8>) -> Rgb<u8> {
    Rgb(pixel.0.map(|channel| 191 + channel / 4))
}

/// Returns the bounds of each group of adjacent cells.
fn merge_cells(mut cells: BTreeMap<(u32, u32), Bounds>) -> Vec<Rect> {
    let mut regions = Vec::new();
    while let Some((first, mut region)) = cells.pop_first() {
        let mut frontier = vec![first];
        while let Some((x, y)) = frontier.pop() {
            for column in x.saturating_sub(1)..=x + 1 {
                for row in y.saturating_sub(1)..=y + 1 {
                    if let Some(bounds) = cells.remove(&(column, row)) {
                        region.extend(bounds);
                        frontier.push((column, row));
                    }
                }
            }
        }
        regions.push(region.to_rect());
    }
    regions
}

/// A pixel has changed if a channel differs by more than `tolerance`, or if only one image has it.
pub fn diff_images(expected: &RgbImage, actual: &RgbImage, tolerance: u8) -> ImageDiff {
    let width = expected.width().max(actual.width());
    let height = expected.height().max(actual.height());
    let mut changed_pixels = 0;
    let mut cells = BTreeMap::<(u32, u32), Bounds>::new();
    let image = RgbImage::from_fn(width, height, |x, y| {
        match (expected.get_pixel_checked(x, y), actual.get_pixel_checked(x, y)) {
            (Some(a), Some(b)) if a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= tolerance) => fade_pixel(b),
            _ => {
                changed_pixels += 1;
                let pixel = Bounds { left: x, top: y, right: x, bottom: y };
                cells.entry((x / CELL_SIZE, y / CELL_SIZE)).or_insert(pixel).extend(pixel);
                CHANGED_COLOR
            }
        }
    });
    let mut regions = merge_cells(cells);
    regions.sort_by(|a, b| (b.width * b.height).total_cmp(&(a.width * a.height)));
    regions.truncate(MAX_REGIONS);
    ImageDiff { changed_pixels, image, regions }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distant_changes_form_separate_regions() {
        let baseline = RgbImage::new(200, 100);
        let mut actual = baseline.clone();
        for (x, y) in [(10, 10), (20, 12), (150, 90)] {
            actual.put_pixel(x, y, Rgb([9, 0, 0]));
        }
        actual.put_pixel(80, 50, Rgb([8, 8, 8]));
        let diff = diff_images(&baseline, &actual, 8);
        let expected =
            [Rect { x: 10.0, y: 10.0, width: 11.0, height: 3.0 }, Rect { x: 150.0, y: 90.0, width: 1.0, height: 1.0 }];
        assert_eq!(diff.changed_pixels, 3);
        assert_eq!(diff.regions, expected);
    }
}

//! Offers data as another program would: `chatsift-offer drag|clipboard TARGET FILE...`.
//!
//! Command-line tools can neither start a drag nor offer text and HTML together.

use gtk::prelude::*;
use gtk::{SelectionData, TargetEntry, TargetFlags, gdk};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    gtk::init()?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (way, offers) = arguments.split_first().ok_or("say drag or clipboard")?;
    let (mut targets, mut contents) = (Vec::new(), Vec::new());
    for (number, [target, file]) in (0..).zip(offers.as_chunks().0) {
        targets.push(TargetEntry::new(target, TargetFlags::empty(), number));
        contents.push(std::fs::read(file)?);
    }
    let supply = move |data: &SelectionData, number: u32| data.set(&data.target(), 8, &contents[number as usize]);

    let window = gtk::Window::builder().title("Offer").default_width(100).default_height(60).build();
    if way == "drag" {
        let handle = gtk::EventBox::new();
        handle.drag_source_set(gdk::ModifierType::BUTTON1_MASK, &targets, gdk::DragAction::COPY);
        handle.connect_drag_data_get(move |_, _, data, number, _| supply(data, number));
        handle.connect_drag_end(|_, _| gtk::main_quit());
        window.add(&handle);
        window.set_keep_above(true);
        window.move_(0, 0);
        window.show_all();
    } else {
        gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD)
            .set_with_data(&targets, move |_, data, number| supply(data, number));
    }
    gdk::Display::default().ok_or("no display")?.sync();
    println!("ready");
    gtk::main();
    Ok(())
}

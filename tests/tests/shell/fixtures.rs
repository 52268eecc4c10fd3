//! What must hold for every fixture.

use std::fs;

use chatsift_core::Reader;
use chatsift_tests::convert_hosted;
use chatsift_tests::fixtures::{self, Case};

fn for_all(check: impl Fn(&Case) -> Result<(), String>) {
    let failed = |case: &Case| check(case).err().map(|fault| format!("{}: {fault}", case.name));
    let faults: Vec<_> = fixtures::cases().iter().filter_map(failed).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_gives_what_is_expected_and_is_taken_for_the_format_of_its_folder() {
    for_all(|case| {
        let run = case.run(&case.input);
        case.check(&run)?;
        let Some(reader) = Reader::by_id(&case.folder).filter(|_| case.status() != 1) else { return Ok(()) };
        if run.stderr.contains(&format!("({})", reader.name)) { Ok(()) } else { Err(run.stderr) }
    });
}

#[test]
fn output_fits_the_schema_and_converts_to_itself() {
    let schema = jsonschema::validator_for(&serde_json::from_str(&chatsift_core::json_schema()).unwrap()).unwrap();
    for_all(|case| {
        let first = case.run_hosted(&case.input);
        first.documents().iter().try_for_each(|document| schema.validate(document).map_err(|e| e.to_string()))?;
        let details = first.documents().iter().any(|document| document.get("id").is_some()).then_some("--details");
        let second = convert_hosted("-", details.as_slice(), first.stdout.as_bytes());
        if second.stdout == first.stdout { Ok(()) } else { Err(format!("{} became {}", first.stdout, second.stdout)) }
    });
}

#[test]
fn a_file_that_windows_saved_again_reads_the_same() {
    for_all(|case| {
        let Some(text) = fs::read_to_string(&case.input).ok().filter(|text| !text.contains('\0')) else {
            return Ok(());
        };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let variants = [
            ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            ("a byte order mark and CRLF", marked.into_bytes()),
        ];
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join(case.input.file_name().unwrap());
        // Some readers learn from the folders around a file, so the clean one is read in the same place.
        fs::copy(&case.input, &copy).unwrap();
        let clean = case.run_hosted(&copy);
        variants.into_iter().try_for_each(|(name, bytes): (_, Vec<u8>)| {
            fs::write(&copy, bytes).unwrap();
            let run = case.run_hosted(&copy);
            if (run.status, &run.stdout) == (clean.status, &clean.stdout) {
                Ok(())
            } else {
                Err(format!("differs as {name}"))
            }
        })
    });
}

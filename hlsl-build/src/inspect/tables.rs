//! Draws a report as tables.

use serde_json::Value;

/// A heading, and what stands under it for one row of the report.
type Column = (&'static str, fn(&Value) -> String);

const BINDINGS: &[Column] = &[
    ("Name", |row| text(&row["name"])),
    ("Type", |row| text(&row["type"])),
    ("Register", |row| match &row["register"] {
        Value::Null => "none".into(),
        number => format!("{}{number}", text(&row["letter"])),
    }),
    ("Space", |row| text(&row["space"])),
    ("Count", |row| row["count"].as_u64().map_or("unbounded".into(), |count| count.to_string())),
    ("Handle", |row| attributes(&row["handle"])),
    ("Used by", |row| list(&row["used_by"]).iter().map(text).collect::<Vec<_>>().join(", ")),
];

const FIELDS: &[Column] = &[
    ("Offset", |row| text(&row["offset"])),
    ("Size", |row| text(&row["size"])),
    ("Field", |row| text(&row["path"])),
    ("Type", |row| text(&row["type"])),
    ("Stride", |row| text(&row["stride"])),
    ("Bits", |row| match &row["bits"] {
        Value::Null => String::new(),
        bits => format!("{} from {}", bits["width"], bits["first"]),
    }),
    ("Padding after", |row| unless_zero(&row["padding"])),
];

const ELEMENTS: &[Column] = &[
    ("Semantic", |row| {
        let name = text(&row["semantic"]);
        let semantics = list(&row["indices"]).iter().map(|index| format!("{name}{index}"));
        semantics.collect::<Vec<_>>().join(" ")
    }),
    ("Field", |row| text(&row["path"])),
    ("Type", |row| text(&row["type"])),
    ("Row", |row| text(&row["row"])),
    ("Columns", |row| {
        let Some(first) = row["column"].as_u64() else { return String::new() };
        let count = row["columns"].as_u64().unwrap_or(0);
        "xyzw".chars().skip(first as usize).take(count as usize).collect()
    }),
    ("Stream", |row| unless_zero(&row["stream"])),
    ("Interpolation", |row| text(&row["interpolation"])),
    ("vk::location", |row| text(&row["vk_location"])),
];

pub(super) fn draw(report: &Value) -> String {
    let mut sections = Vec::from_iter(table("Bindings", BINDINGS, &report["bindings"]));
    for buffer in list(&report["buffers"]) {
        let each = if buffer["packing"] == "natural" { " an element" } else { "" };
        let title = format!("Layout of {}: {} bytes{each}", text(&buffer["name"]), buffer["size"]);
        sections.extend(table(&title, FIELDS, &buffer["fields"]));
    }
    for entry in list(&report["entry_points"]) {
        let [name, stage, profile] = ["name", "stage", "profile"].map(|key| text(&entry[key]));
        let threads = match list(&entry["threads"]) {
            [x, y, z] => format!(", {x} x {y} x {z} threads"),
            _ => String::new(),
        };
        sections.push(format!("Entry point {name}: {stage}, {profile}{threads}\n"));
        let third = if stage == "mesh" { "Primitive outputs" } else { "Patch constants" };
        for (key, title) in
            [("inputs", "Inputs"), ("outputs", "Outputs"), ("patch_constants", third)]
        {
            sections.extend(table(&format!("{title} of {name}"), ELEMENTS, &entry[key]));
        }
    }
    if sections.is_empty() {
        return "This file declares no resources and no entry points.\n".into();
    }
    sections.join("\n")
}

/// Leaves out the columns that have nothing to say. `None` if none has.
fn table(title: &str, columns: &[Column], rows: &Value) -> Option<String> {
    let mut lines = vec![String::new(); list(rows).len() + 1];
    for &(heading, cell) in columns {
        let cells: Vec<_> = list(rows).iter().map(cell).collect();
        let widest = cells.iter().map(|cell| cell.chars().count()).max()?;
        if widest > 0 {
            let width = widest.max(heading.len());
            for (line, cell) in lines.iter_mut().zip([heading.to_owned()].into_iter().chain(cells))
            {
                *line += &format!("  {cell}{}", " ".repeat(width - cell.chars().count()));
            }
        }
    }
    Some(lines.iter().fold(format!("{title}\n"), |table, line| table + line.trim_end() + "\n"))
}

/// The class, then each attribute that is set.
fn attributes(handle: &Value) -> String {
    let others = handle.as_object().into_iter().flatten().filter(|entry| entry.0 != "class");
    let set = others.filter_map(|(name, value)| match value {
        Value::Bool(true) => Some(name.clone()),
        Value::String(value) => Some(format!("{name}({value})")),
        _ => None,
    });
    [text(&handle["class"])].into_iter().chain(set).collect::<Vec<_>>().join(" ")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn unless_zero(value: &Value) -> String {
    if value == 0 { String::new() } else { text(value) }
}

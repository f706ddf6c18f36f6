use super::{FOLDER, Maker, Need, Notation, Part, TypeArguments, file_name, fill, recipes};
use crate::input::samples::{schema, table};
use crate::input::{Call, Form, Input, Kind, Schema, Strings, Value, units};
use crate::java::Generic;
use std::fmt::Write;
use std::sync::Arc;

/// The makers that inputs of format 1 can hold, from number 0 on, each with its count of parts.
const FORMAT_1: &str = "\
    ArrayList/1 LinkedList/1 ArrayDeque/1 Vector/1 PriorityQueue/1 HashSet/1 LinkedHashSet/1 \
    TreeSet/1 Iterator/1 Stream/1 HashMap/1 LinkedHashMap/1 TreeMap/1 ConcurrentHashMap/1 \
    MapEntry/2 EmptyOptional/0 Optional/1 NaturalOrder/0 ReverseOrder/0 Object/0 StringBuilder/1 \
    Random/1 Uuid/2 BigInteger/1 HugeInteger/3 BigDecimal/2 HugeDecimal/2 LocalDate/3 \
    LocalTime/4 LocalDateTime/2 Instant/2 Duration/2 Period/3 Year/1 YearMonth/2 ZoneOffset/1 \
    ZoneWithSummerTime/0 ZonedDateTime/2 OffsetDateTime/2 ByteInput/1 DataInput/1 StringReader/1 \
    ByteReader/1 BufferedReader/1 ByteOutput/0 StringWriter/0 ByteBuffer/1 BufferedInput/1 \
    DataOutput/1 PrintStream/1 PrintWriter/1 BufferedWriter/1 Scanner/1 Stack/1 BitSet/1 Date/1 \
    MonthDay/1 OffsetTime/2 Clock/2 TurkishLocale/0 EmptyOptionalInt/0 OptionalInt/1 \
    EmptyOptionalLong/0 OptionalLong/1 EmptyOptionalDouble/0 OptionalDouble/1 RuntimeException/1 \
    IoException/1";

/// Each type argument is the sample type of this name, which meets every need.
struct AllOf(&'static str);

impl TypeArguments for AllOf {
    fn schema(&mut self, _: usize) -> Option<Schema> {
        Some(schema(self.0, false))
    }

    fn class_literal(&self) -> Option<Schema> {
        Some(Schema::class_literal(&Generic::named(self.0, &[])))
    }

    fn meet(&self, _: Need) -> bool {
        true
    }
}

/// The agent's expression for a maker, whose parts are in the array `parts`.
fn agent_java(maker: Maker) -> String {
    let entry = maker.entry();
    // No type that the agent could name meets the bound of an enum's type variable.
    let is_raw = matches!(entry.need, Need::Enum);
    let typed = |(index, part): (usize, &Part)| {
        let ty = match *part {
            Part::Any(primitive) | Part::Ranged(primitive, ..) => primitive.name(),
            Part::Text => "String",
            Part::Array(primitive) => &format!("{}[]", primitive.name()),
            Part::ArgumentClass => "Class",
            Part::FileName => return format!("Parts.fileName(parts[{index}])"),
            Part::Choice(choices) => {
                let arms = choices
                    .iter()
                    .enumerate()
                    .skip(1)
                    .map(|(at, it)| format!("case {at} -> {it}; "));
                let arms = arms.collect::<String>();
                return format!(
                    "(switch ((int) parts[{index}]) {{ {arms}default -> {}; }})",
                    choices[0]
                );
            }
            Part::Object(class) => class,
            Part::MadeBy(maker) => maker.entry().types[0],
            Part::Constant(..) | Part::Argument(_) => return format!("parts[{index}]"),
            Part::DayOfMonth => return "Parts.dayOfMonth(parts)".to_owned(),
            Part::Elements if is_raw => return "(java.util.List) Parts.elements(parts)".to_owned(),
            Part::Elements => return "Parts.elements(parts)".to_owned(),
            Part::Entries | Part::TextEntries => return "Parts.onlyEntry(parts)".to_owned(),
        };
        format!("(({}) parts[{index}])", ty.replace('$', "."))
    };
    let java = entry.java.replace(FOLDER, "InputFolder.get()");
    let java = if is_raw { java.replace("<>", "") } else { java };
    let full = fill(&java, &entry.parts.iter().enumerate().map(typed).collect::<Vec<_>>());
    let empty = fill(entry.java, &[String::new()]);
    match entry.notation {
        Notation::Collection => format!("Parts.count(parts) == 0 ? {empty} : {full}"),
        Notation::Map => format!("Parts.count(parts) == 1 ? {full} : Parts.putAll({empty}, parts)"),
        Notation::Puts => format!("Parts.putAll({empty}, parts)"),
        Notation::Plain
        | Notation::View { .. }
        | Notation::Decimal
        | Notation::OptionalNanoseconds => full,
    }
}

#[test]
fn the_agent_makes_each_object_by_the_expression_in_the_table() {
    let mut cases = String::new();
    for &maker in Maker::ALL {
        let (number, java) = (maker as u8, agent_java(maker));
        writeln!(cases, "            case {number} -> // {maker:?}\n                    {java};")
            .unwrap();
    }
    let java = format!(
        r#"import jmlfuzz.runtime.input.InputFolder;
import jmlfuzz.runtime.input.Parts;

/** Makes an object of the JDK from its parts, just as findings and tests print it. */
public final class Makers {{
    private Makers() {{}}

    @SuppressWarnings({{"rawtypes", "unchecked"}})
    public static Object make(int maker, Object[] parts) throws Exception {{
        return switch (maker) {{
{cases}            default -> throw new IllegalStateException("unknown maker " + maker);
        }};
    }}
}}
"#
    );
    crate::generated::expect_current("Makers", "src/input/jdk/table.rs", &java);
}

#[test]
fn the_makers_of_stored_inputs_keep_their_numbers_and_parts() {
    for (number, wanted) in (0..).zip(FORMAT_1.split(' ')) {
        let maker = Maker::ALL.iter().find(|maker| **maker as u8 == number).unwrap();
        assert_eq!(format!("{maker:?}/{}", maker.entry().parts.len()), wanted);
    }
}

#[test]
fn each_maker_has_a_part_for_each_hole_and_a_recipe_for_each_of_its_types() {
    for &maker in Maker::ALL {
        let entry = maker.entry();
        assert_eq!(entry.java.matches("{}").count(), entry.parts.len(), "{maker:?}");
        for ty in entry.types {
            let recipes = recipes(ty, &mut AllOf("String")).unwrap_or_default();
            assert!(recipes.iter().any(|recipe| recipe.maker == Some(maker)), "{maker:?} for {ty}");
        }
    }
}

/// The Java for an argument that the recipe with some index makes.
fn printed(class: &str, arguments: &'static str, recipe: u8, parts: Vec<Value>) -> String {
    let mut table = table(&[(Form::Static, "int")], false);
    let kind = Kind::Object(recipes(class, &mut AllOf(arguments)).unwrap());
    Arc::make_mut(&mut table.callables[0]).operands[0] = Schema::new(kind, class);
    let input = Input { calls: vec![Call::new(0, vec![Value::Made(recipe, parts)])] };
    table.printer().to_java(&input, Strings::Literals).concat()
}

#[test]
fn each_notation_is_printed_as_a_person_would_write_it() {
    let of_numbers = |class, numbers: &[i64]| {
        printed(class, "String", 0, numbers.iter().copied().map(Value::Scalar).collect())
    };
    assert_eq!(of_numbers("java.math.BigDecimal", &[-5, 2]), r#"A.f(new BigDecimal("-0.05"));"#);
    assert_eq!(
        of_numbers("java.time.LocalDate", &[1900, 2, 31]),
        "A.f(LocalDate.of(1900, 2, 28));"
    );
    assert_eq!(of_numbers("java.time.Duration", &[7, 0]), "A.f(Duration.ofSeconds(7L));");
    let of_texts = |class, count| {
        printed(class, "String", 0, vec![Value::Items(vec![Value::Scalars(vec![97]); count])])
    };
    assert_eq!(of_texts("java.util.List", 0), "A.f(new ArrayList<>());");
    assert_eq!(of_texts("java.util.Set", 1), r#"A.f(new HashSet<>(List.of("a")));"#);
    assert_eq!(of_texts("java.util.Stack", 0), "A.f(new Stack<>());");
    assert_eq!(
        of_texts("java.util.Iterator", 0),
        "A.f(new ArrayList<>(List.<String>of()).iterator());"
    );
}

#[test]
fn a_recipe_takes_the_parts_of_another_only_if_they_are_made_alike() {
    let recipe = |class, maker| {
        let recipes = recipes(class, &mut AllOf("String")).unwrap();
        recipes.into_iter().find(|recipe| recipe.maker == Some(maker)).unwrap()
    };
    let takes = |class, maker, other| {
        let other = recipe(class, other);
        let parts: Vec<_> = other.parts.iter().map(Value::simplest).collect();
        recipe(class, maker).takes(&other, &parts)
    };
    assert!(takes("java.util.List", Maker::ArrayList, Maker::LinkedList));
    // Both have a path and a name for parts, but the paths have other makers.
    assert!(!takes("java.nio.file.Path", Maker::PathWithoutParent, Maker::PathInDirectory));
}

#[test]
fn no_file_name_leads_out_of_its_folder() {
    let name = |text: &str| file_name(&units(text));
    assert_eq!(
        ["", "..", "../a", "/é\0", "a b.txt"].map(name),
        ["file", "file..", ".._a", "___", "a b.txt"]
    );
}

#[test]
fn an_array_in_an_optional_is_printed_as_an_array() {
    let java = printed("java.util.Optional", "String[]", 1, vec![Value::Items(Vec::new())]);
    assert_eq!(java, "A.f(Optional.of(new String[] {}));");
}

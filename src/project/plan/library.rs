//! The recipes for the types of the JDK.

use super::draft::Draft;
use crate::input::{Constant, Kind, Maker, Recipe, Schema};
use crate::java::{Generic, Primitive};

/// The years 1 to 9999, which every format and database holds.
const YEARS: (i64, i64) = (1, 9999);
const EPOCH_SECONDS: (i64, i64) = (-62_135_596_800, 253_402_300_799);
const NANOSECONDS: (i64, i64) = (0, 999_999_999);

/// Arithmetic on numbers of larger scale takes time that no step counts.
const SCALES: (i64, i64) = (-8, 40);
const SHIFTS: (i64, i64) = (0, 256);

impl Draft<'_> {
    /// None if the type is not among those known, or its elements cannot be had.
    pub fn library_recipes(&mut self, ty: &Generic) -> Option<Vec<Recipe>> {
        let name = ty.class()?.binary_name.strip_prefix("java.")?;
        let (first, second) = (argument(ty, 0), argument(ty, 1));
        if let Some(makers) = self.collection_makers(name, &first) {
            let element = self.named_schema(&first)?;
            return Some(containers(makers, &element));
        } else if let Some(makers) = self.map_makers(name, &first) {
            let entry = self.entry(&first, &second)?;
            return Some(containers(makers, &object("java.util.Map.Entry", vec![entry])));
        }
        Some(match name {
            "util.Map$Entry" => vec![self.entry(&first, &second)?],
            "util.Optional" => vec![
                made(Maker::EmptyOptional, []),
                made(Maker::Optional, [self.named_schema(&first)?]),
            ],
            "util.Comparator" if is_plain(&first) => {
                vec![made(Maker::NaturalOrder, []), made(Maker::ReverseOrder, [])]
            }
            // One type only, since values of two cannot be compared.
            "lang.Comparable" | "io.Serializable" => {
                let is_fit = self.catalogue.program.is_subtype(&first, ty);
                let schema = self.named_schema(&first).filter(|_| is_fit && is_plain(&first))?;
                vec![itself(schema)]
            }
            _ => value_recipes(name)
                .or_else(|| time_recipes(name))
                .or_else(|| stream_recipes(name))?,
        })
    }

    fn collection_makers(&self, name: &str, element: &Generic) -> Option<&'static [Maker]> {
        Some(match name {
            "util.List" => &[Maker::ArrayList, Maker::LinkedList],
            "util.Collection" | "lang.Iterable" => &[Maker::ArrayList, Maker::LinkedHashSet],
            "util.ArrayList" => &[Maker::ArrayList],
            "util.LinkedList" | "util.Queue" | "util.Deque" => &[Maker::LinkedList],
            "util.Vector" => &[Maker::Vector],
            "util.Stack" => &[Maker::Stack],
            "util.ArrayDeque" => &[Maker::ArrayDeque],
            "util.Set" | "util.HashSet" if has_stable_hash(element) => {
                &[Maker::HashSet, Maker::LinkedHashSet]
            }
            "util.Set" | "util.HashSet" | "util.LinkedHashSet" => &[Maker::LinkedHashSet],
            "util.SortedSet" | "util.NavigableSet" | "util.TreeSet" if self.is_ordered(element) => {
                &[Maker::TreeSet]
            }
            "util.PriorityQueue" if self.is_ordered(element) => &[Maker::PriorityQueue],
            "util.Iterator" => &[Maker::Iterator],
            "util.stream.Stream" => &[Maker::Stream],
            _ => return None,
        })
    }

    fn map_makers(&self, name: &str, key: &Generic) -> Option<&'static [Maker]> {
        Some(match name {
            "util.Map" | "util.HashMap" if has_stable_hash(key) => {
                &[Maker::HashMap, Maker::LinkedHashMap]
            }
            "util.Map" | "util.HashMap" | "util.LinkedHashMap" => &[Maker::LinkedHashMap],
            "util.SortedMap" | "util.NavigableMap" | "util.TreeMap" if self.is_ordered(key) => {
                &[Maker::TreeMap]
            }
            "util.concurrent.ConcurrentMap" | "util.concurrent.ConcurrentHashMap" => {
                &[Maker::ConcurrentHashMap]
            }
            _ => return None,
        })
    }

    fn entry(&mut self, key: &Generic, value: &Generic) -> Option<Recipe> {
        Some(made(Maker::Entry, [self.named_schema(key)?, self.named_schema(value)?]))
    }

    fn is_ordered(&self, ty: &Generic) -> bool {
        let comparable =
            Generic::named("java.lang.Comparable", &[Generic::Super(ty.clone().into())]);
        self.catalogue.program.is_subtype(ty, &comparable)
    }
}

/// A type that fits one of a type's arguments.
fn argument(ty: &Generic, index: usize) -> Generic {
    match ty.class().and_then(|class| class.arguments.get(index)) {
        Some(Generic::Extends(bound) | Generic::Super(bound)) => (**bound).clone(),
        None | Some(Generic::Any) => Generic::boxed(Primitive::Int),
        Some(exact) => exact.clone(),
    }
}

/// Whether a hash table of these has the same order in every JVM.
fn has_stable_hash(ty: &Generic) -> bool {
    ty.unboxed().is_some() || ty.is_named("java.lang.String")
}

fn is_plain(ty: &Generic) -> bool {
    has_stable_hash(ty) || ty.class().is_some_and(|class| class.constants.is_some())
}

fn value_recipes(name: &str) -> Option<Vec<Recipe>> {
    let long = || Schema::boxed(Primitive::Long);
    let huge = || made(Maker::HugeInteger, [long(), int(SHIFTS), long()]);
    let (integer, string) = (itself(Schema::boxed(Primitive::Int)), itself(Schema::string()));
    let builder = made(Maker::StringBuilder, [Schema::string()]);
    let exception = |maker| made(maker, [Schema::string()]);
    Some(match name {
        "lang.Object" => vec![integer, string, made(Maker::Object, [])],
        "lang.Number" => vec![integer, itself(long()), itself(Schema::boxed(Primitive::Double))],
        "lang.CharSequence" => vec![string, builder],
        "lang.StringBuilder" | "lang.Appendable" => vec![builder],
        "lang.Throwable" | "lang.Exception" => {
            vec![exception(Maker::RuntimeException), exception(Maker::IoException)]
        }
        "lang.RuntimeException" => vec![exception(Maker::RuntimeException)],
        "io.IOException" => vec![exception(Maker::IoException)],
        "util.Random" => vec![made(Maker::Random, [long()])],
        "util.UUID" => vec![made(Maker::Uuid, [long(), long()])],
        "util.OptionalInt" => optional(Maker::EmptyOptionalInt, Maker::OptionalInt, Primitive::Int),
        "util.OptionalLong" => {
            optional(Maker::EmptyOptionalLong, Maker::OptionalLong, Primitive::Long)
        }
        "util.OptionalDouble" => {
            optional(Maker::EmptyOptionalDouble, Maker::OptionalDouble, Primitive::Double)
        }
        "util.BitSet" => vec![made(Maker::BitSet, [Schema::bytes().naming("[B")])],
        // Turkish has a case mapping of its own, and no constant.
        "util.Locale" => vec![
            constants("java.util.Locale", &["ROOT", "US", "GERMANY", "JAPAN"]),
            made(Maker::TurkishLocale, []),
        ],
        "nio.charset.Charset" => vec![constants(
            "java.nio.charset.StandardCharsets",
            &["UTF_8", "US_ASCII", "ISO_8859_1", "UTF_16"],
        )],
        "math.BigInteger" => vec![made(Maker::BigInteger, [long()]), huge()],
        "math.BigDecimal" => vec![
            made(Maker::BigDecimal, [long(), int(SCALES)]),
            made(Maker::HugeDecimal, [object("java.math.BigInteger", vec![huge()]), int(SCALES)]),
        ],
        _ => return None,
    })
}

fn time_recipes(name: &str) -> Option<Vec<Recipe>> {
    let part = |name: &str| Some(object(&format!("java.{name}"), time_recipes(name)?));
    let (month, nanoseconds) = (int((1, 12)), int(NANOSECONDS));
    let offset = made(Maker::ZoneOffset, [int((-18 * 3600, 18 * 3600))]);
    let any_int = || Schema::boxed(Primitive::Int);
    Some(vec![match name {
        "time.LocalDate" => made(Maker::LocalDate, [int(YEARS), month, int((1, 31))]),
        "time.LocalTime" => {
            made(Maker::LocalTime, [int((0, 23)), int((0, 59)), int((0, 59)), nanoseconds])
        }
        "time.LocalDateTime" => {
            made(Maker::LocalDateTime, [part("time.LocalDate")?, part("time.LocalTime")?])
        }
        "time.Instant" => {
            made(Maker::Instant, [ranged(Primitive::Long, EPOCH_SECONDS), nanoseconds])
        }
        "time.Duration" => made(Maker::Duration, [Schema::boxed(Primitive::Long), nanoseconds]),
        "time.Period" => made(Maker::Period, [any_int(), any_int(), any_int()]),
        "time.Year" => made(Maker::Year, [int(YEARS)]),
        "time.YearMonth" => made(Maker::YearMonth, [int(YEARS), month]),
        "time.MonthDay" => made(Maker::MonthDay, [part("time.LocalDate")?]),
        "time.OffsetTime" => {
            made(Maker::OffsetTime, [part("time.LocalTime")?, part("time.ZoneOffset")?])
        }
        "time.Clock" => made(Maker::Clock, [part("time.Instant")?, part("time.ZoneId")?]),
        "util.Date" => {
            let milliseconds = (1000 * EPOCH_SECONDS.0, 1000 * EPOCH_SECONDS.1);
            made(Maker::Date, [ranged(Primitive::Long, milliseconds)])
        }
        "time.ZoneOffset" => offset,
        "time.ZoneId" => return Some(vec![offset, made(Maker::ZoneWithSummerTime, [])]),
        "time.ZonedDateTime" => {
            made(Maker::ZonedDateTime, [part("time.LocalDateTime")?, part("time.ZoneId")?])
        }
        "time.OffsetDateTime" => {
            made(Maker::OffsetDateTime, [part("time.LocalDateTime")?, part("time.ZoneOffset")?])
        }
        _ => return None,
    }])
}

fn stream_recipes(name: &str) -> Option<Vec<Recipe>> {
    let part = |name: &str| Some(object(&format!("java.{name}"), stream_recipes(name)?));
    let bytes = Schema::bytes().naming("[B");
    let text = made(Maker::StringReader, [Schema::string()]);
    Some(vec![match name {
        "io.InputStream" | "io.ByteArrayInputStream" => made(Maker::ByteInput, [bytes]),
        "io.DataInput" | "io.DataInputStream" => made(Maker::DataInput, [part("io.InputStream")?]),
        "io.BufferedInputStream" => made(Maker::BufferedInput, [part("io.InputStream")?]),
        "io.StringReader" => text,
        "util.Scanner" => made(Maker::Scanner, [Schema::string()]),
        "io.InputStreamReader" => made(Maker::ByteReader, [part("io.InputStream")?]),
        "io.Reader" | "lang.Readable" => {
            return Some(vec![text, made(Maker::ByteReader, [part("io.InputStream")?])]);
        }
        "io.BufferedReader" => made(Maker::BufferedReader, [part("io.Reader")?]),
        "io.OutputStream" | "io.ByteArrayOutputStream" => made(Maker::ByteOutput, []),
        "io.Writer" | "io.StringWriter" => made(Maker::StringWriter, []),
        "io.DataOutput" | "io.DataOutputStream" => {
            made(Maker::DataOutput, [part("io.OutputStream")?])
        }
        "io.PrintStream" => made(Maker::PrintStream, [part("io.OutputStream")?]),
        "io.PrintWriter" => made(Maker::PrintWriter, [part("io.Writer")?]),
        "io.BufferedWriter" => made(Maker::BufferedWriter, [part("io.Writer")?]),
        "nio.ByteBuffer" => made(Maker::ByteBuffer, [bytes]),
        _ => return None,
    }])
}

fn containers(makers: &[Maker], element: &Schema) -> Vec<Recipe> {
    let elements = Schema::new(Kind::Array(element.clone().into()), "java.lang.Object[]");
    makers.iter().map(|&maker| made(maker, [elements.clone()])).collect()
}

fn optional(empty: Maker, present: Maker, primitive: Primitive) -> Vec<Recipe> {
    vec![made(empty, []), made(present, [Schema::boxed(primitive)])]
}

fn constants(class: &str, fields: &[&str]) -> Recipe {
    let constants = fields.iter().map(|field| Constant::new(field)).collect();
    itself(Schema::new(Kind::Enum(constants), class).naming(class))
}

fn made<const PARTS: usize>(maker: Maker, parts: [Schema; PARTS]) -> Recipe {
    Recipe { maker: Some(maker), parts: parts.into() }
}

fn itself(schema: Schema) -> Recipe {
    Recipe { maker: None, parts: vec![schema] }
}

fn object(java: &str, recipes: Vec<Recipe>) -> Schema {
    Schema::new(Kind::Object(recipes), java)
}

fn int(range: (i64, i64)) -> Schema {
    ranged(Primitive::Int, range)
}

fn ranged(primitive: Primitive, range: (i64, i64)) -> Schema {
    let mut schema = Schema::boxed(primitive);
    schema.range = Some(range);
    schema
}

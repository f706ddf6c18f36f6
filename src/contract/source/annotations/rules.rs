//! What each annotation demands of a value.

use crate::java::{Annotation, Annotations, Applied, BinaryOp, Element, Generic, Primitive, Type};
use crate::note::contract::{Feature, Unchecked};
use BinaryOp::{AtLeast, AtMost, Greater, Less};

const JAZZER: &str = "com.code_intelligence.jazzer.mutation.annotation";
const HIBERNATE: &str = "org.hibernate.validator.constraints";
const JETBRAINS_RANGE: &str = "org.jetbrains.annotations.Range";
/// The characters that Jazzer's `@Ascii` and `@UrlSegment` allow.
const ASCII: &str = r"\p{ASCII}*";
const URL_SEGMENT: &str = r"[A-Za-z0-9._~!$&'()*+,;=:@-]*";
/// Each of `Pattern.Flag`, with its letter in a regular expression.
const FLAGS: [(&str, char); 6] = [
    ("CASE_INSENSITIVE", 'i'),
    ("COMMENTS", 'x'),
    ("DOTALL", 's'),
    ("MULTILINE", 'm'),
    ("UNICODE_CASE", 'u'),
    ("UNIX_LINES", 'd'),
];

/// Null meets each of these but the three that say otherwise.
pub enum Rule {
    NotNull,
    NotEmpty,
    NotBlank,
    Null,
    Is(bool),
    /// The value stands in this relation to a decimal number.
    Bound(BinaryOp, String),
    /// The same for a bound that is a `float` or a `double`, and which NaN meets.
    FloatingBound(BinaryOp, String),
    /// Hibernate Validator takes -0.0 for a negative number.
    NotMinusZero,
    NotNan,
    Finite,
    Size(BinaryOp, i64),
    Utf8Length(BinaryOp, i64),
    Digits {
        integer: i64,
        fraction: i64,
    },
    Matches(Vec<u16>),
    Email,
    /// The time stands in this relation to now.
    Time(BinaryOp),
    OneOf(Vec<Element>),
    Valid,
    Unchecked(Unchecked),
}

/// One annotation on a value, or on the values inside it.
pub struct Demand<'a> {
    pub annotation: &'a Annotation,
    /// See [`Applied::path`]. Empty for the value itself.
    pub path: Vec<usize>,
    pub rules: Vec<Rule>,
}

/// The name within `jakarta.validation` or `javax.validation`.
fn in_specification(annotation: &Annotation) -> Option<&str> {
    let name = annotation.name.strip_prefix("jakarta.").or(annotation.name.strip_prefix("javax."));
    name?.strip_prefix("validation.")
}

/// Whether an annotation is `@Valid` or a constraint, built-in or not, or a list of constraints.
pub fn is_of_beans(all: &Annotations, annotation: &Annotation) -> bool {
    let is_constraint = |it: &Applied| in_specification(&it.annotation) == Some("Constraint");
    in_specification(annotation)
        .is_some_and(|name| name == "Valid" || name.starts_with("constraints."))
        || annotation.package() == HIBERNATE
        || all.of_class(&annotation.name).iter().any(is_constraint)
        || annotation.repeated().any(|each| is_of_beans(all, each))
}

/// What the annotations on a declaration of some type demand.
pub fn demands<'a>(
    all: &Annotations,
    ty: &Generic,
    applied: impl IntoIterator<Item = &'a Applied>,
) -> Vec<Demand<'a>> {
    let mut demands: Vec<Demand<'_>> = Vec::new();
    for Applied { annotation, path } in applied {
        let is_of_beans = is_of_beans(all, annotation);
        // javac also puts a constraint on the declaration's type, or on its array's elements.
        // Bean Validation reads only those on type arguments.
        if is_of_beans && path.as_ref().is_some_and(|path| !ends_in_argument(ty, path)) {
            continue;
        }
        let mut each: Vec<_> = annotation.repeated().collect();
        each.extend(each.is_empty().then_some(annotation));
        for annotation in each {
            let mut rules =
                if is_of_beans { of_beans(all, annotation) } else { of_ranges(annotation) };
            let path = path.clone().unwrap_or_default();
            let number = part(ty, &path).map(|it| Type::named(&it.text()).unboxed());
            let is_floating = number.flatten().is_some_and(Primitive::is_floating);
            rules.retain(|rule| is_floating || !matches!(rule, Rule::NotMinusZero));
            let is_new = !demands.iter().any(|it| it.annotation == annotation && it.path == path);
            demands.extend((is_new && !rules.is_empty()).then_some(Demand {
                annotation,
                path,
                rules,
            }));
        }
    }
    demands
}

/// The part of a type that a path leads to. A wildcard stands for its upper bound.
pub fn part<'t>(ty: &'t Generic, path: &[usize]) -> Option<&'t Generic> {
    let ty = if let Generic::Extends(bound) = ty { bound } else { ty };
    let Some((&index, rest)) = path.split_first() else { return Some(ty) };
    part(if let Generic::Array(element) = ty { element } else { ty.arguments().get(index)? }, rest)
}

fn ends_in_argument(ty: &Generic, path: &[usize]) -> bool {
    let container = path.split_last().and_then(|(_, outer)| part(ty, outer));
    container.is_some_and(|container| container.class().is_some())
}

fn of_beans(all: &Annotations, annotation: &Annotation) -> Vec<Rule> {
    let groups = annotation.list("groups");
    let is_default =
        |group: &Element| group.word().is_some_and(|it| it.ends_with(".groups.Default"));
    if !groups.is_empty() && !groups.iter().any(is_default) {
        return vec![Rule::Unchecked(Unchecked::OtherGroup)];
    }
    let built_in = in_specification(annotation).map(|_| annotation.simple_name());
    let bound = |op, element| annotation.word(element).map(|it| Rule::Bound(op, it.to_owned()));
    let decimal = |inclusive, exclusive| {
        let op = if annotation.word("inclusive") == Some("false") { exclusive } else { inclusive };
        vec![Rule::Bound(
            op,
            String::from_utf16_lossy(annotation.text("value").unwrap_or_default()),
        )]
    };
    let sign = |op| vec![Rule::Bound(op, "0".to_owned())];
    let number = |element| integer(annotation, element).unwrap_or_default();
    match (built_in, annotation.name.strip_prefix(HIBERNATE)) {
        (Some("Valid"), _) => vec![Rule::Valid],
        (Some("Null"), _) => vec![Rule::Null],
        (Some("NotNull"), _) => vec![Rule::NotNull],
        (Some("NotEmpty"), _) => vec![Rule::NotEmpty],
        (Some("NotBlank"), _) => vec![Rule::NotBlank],
        (Some("AssertTrue"), _) => vec![Rule::Is(true)],
        (Some("AssertFalse"), _) => vec![Rule::Is(false)],
        (Some("Min"), _) => Vec::from_iter(bound(AtLeast, "value")),
        (Some("Max"), _) => Vec::from_iter(bound(AtMost, "value")),
        (Some("DecimalMin"), _) => decimal(AtLeast, Greater),
        (Some("DecimalMax"), _) => decimal(AtMost, Less),
        (Some("Positive"), _) => sign(Greater),
        (Some("PositiveOrZero"), _) => {
            sign(AtLeast).into_iter().chain([Rule::NotMinusZero]).collect()
        }
        (Some("Negative"), _) => sign(Less),
        (Some("NegativeOrZero"), _) => sign(AtMost),
        (Some("Size"), _) | (_, Some(".Length")) => limits(annotation, Rule::Size),
        (Some("Digits"), _) => {
            vec![Rule::Digits { integer: number("integer"), fraction: number("fraction") }]
        }
        (Some("Past"), _) => vec![Rule::Time(Less)],
        (Some("PastOrPresent"), _) => vec![Rule::Time(AtMost)],
        (Some("Future"), _) => vec![Rule::Time(Greater)],
        (Some("FutureOrPresent"), _) => vec![Rule::Time(AtLeast)],
        (Some("Pattern"), _) => Vec::from_iter(pattern(annotation)),
        (Some("Email"), _) => [Rule::Email].into_iter().chain(pattern(annotation)).collect(),
        (_, Some(".Range")) => {
            let least = bound(AtLeast, "min").map_or_else(|| sign(AtLeast), |rule| vec![rule]);
            least.into_iter().chain(bound(AtMost, "max")).collect()
        }
        _ => composed(all, annotation),
    }
}

/// A constraint of the program's own is made of those that stand on it. Only its validator, or
/// another way to join or adjust them, is out of reach.
fn composed(all: &Annotations, annotation: &Annotation) -> Vec<Rule> {
    let on_it = || all.of_class(&annotation.name).iter().map(|it| &it.annotation);
    let is_opaque = |it: &Annotation| {
        !it.list("validatedBy").is_empty() || it.simple_name() == "ConstraintComposition"
    };
    let is_adjusted =
        annotation.values.keys().any(|key| !["message", "groups", "payload"].contains(&&**key));
    let parts = on_it().filter(|it| in_specification(it).is_some() && is_of_beans(all, it));
    let mut rules: Vec<_> = parts.flat_map(|part| of_beans(all, part)).collect();
    let has_other_parts = on_it().any(|it| in_specification(it).is_none() && is_of_beans(all, it));
    if rules.is_empty() || is_adjusted || has_other_parts || on_it().any(is_opaque) {
        rules = vec![Rule::Unchecked(Unchecked::OwnValidator)];
    }
    rules
}

fn pattern(annotation: &Annotation) -> Option<Rule> {
    let letter = |flag: &Element| FLAGS.iter().find(|it| flag.word() == Some(it.0)).map(|it| it.1);
    let expression = annotation.text("regexp")?;
    Some(match annotation.list("flags").iter().map(letter).collect::<Option<String>>() {
        None => Rule::Unchecked(Feature::Keyword("CANON_EQ".to_owned()).into()),
        Some(letters) if letters.is_empty() => Rule::Matches(expression.to_vec()),
        Some(letters) => Rule::Matches(
            format!("(?{letters})").encode_utf16().chain(expression.iter().copied()).collect(),
        ),
    })
}

fn integer(annotation: &Annotation, element: &str) -> Option<i64> {
    annotation.word(element)?.parse().ok()
}

/// A rule for `min` and one for `max`, where those are written.
fn limits(annotation: &Annotation, rule: fn(BinaryOp, i64) -> Rule) -> Vec<Rule> {
    let ends = [(AtLeast, "min"), (AtMost, "max")].into_iter();
    ends.filter_map(|(op, element)| Some(rule(op, integer(annotation, element)?))).collect()
}

/// Jazzer's default for a longest length only limits its own search, and is no part of a contract.
fn of_ranges(annotation: &Annotation) -> Vec<Rule> {
    let bounds = |names: [&str; 2], rule: &dyn Fn(BinaryOp, &str) -> Rule| -> Vec<Rule> {
        let written = [AtLeast, AtMost].into_iter().zip(names.map(|name| annotation.word(name)));
        let finite = written
            .filter_map(|(op, word)| Some((op, word.filter(|it| !it.ends_with("Infinity"))?)));
        finite.map(|(op, word)| rule(op, word)).collect()
    };
    let exact = |op, word: &str| Rule::Bound(op, word.to_owned());
    let floating = |suffix: char| {
        let mut rules =
            bounds(["min", "max"], &|op, word| Rule::FloatingBound(op, format!("{word}{suffix}")));
        rules.extend((annotation.word("allowNaN") == Some("false")).then_some(Rule::NotNan));
        rules
    };
    let matches = |expression: &str| vec![Rule::Matches(expression.encode_utf16().collect())];
    match annotation.simple_name() {
        _ if annotation.name == JETBRAINS_RANGE => bounds(["from", "to"], &exact),
        _ if annotation.package() != JAZZER => Vec::new(),
        "InRange" => bounds(["min", "max"], &exact),
        "FloatInRange" => floating('f'),
        "DoubleInRange" => floating('d'),
        "Positive" => vec![exact(Greater, "0")],
        "NonNegative" => vec![exact(AtLeast, "0")],
        "Negative" => vec![exact(Less, "0")],
        "NonPositive" => vec![exact(AtMost, "0")],
        "Finite" => vec![Rule::Finite],
        "WithLength" | "WithSize" => limits(annotation, Rule::Size),
        "WithUtf8Length" => limits(annotation, Rule::Utf8Length),
        "Ascii" => matches(ASCII),
        "UrlSegment" => matches(URL_SEGMENT),
        "ElementOf" => {
            let lists = annotation.values.keys().flat_map(|element| annotation.list(element));
            vec![Rule::OneOf(lists.cloned().collect())]
        }
        _ => Vec::new(),
    }
}

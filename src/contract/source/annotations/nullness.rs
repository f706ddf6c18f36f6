//! Where annotations allow null, and where they forbid it. They go by their simple names, since
//! some twenty packages have their own.

use super::build::Subject;
use super::{Reader, Site, rules};
use crate::contract::model::{ConjunctId, Declaration, Expr, Role};
use crate::java::frameworks::is_fuzz_test;
use crate::java::{Annotation, Applied, BinaryOp, ClassKind, Generic, MethodId, Modifiers};

const NULLABLE: [&str; 6] =
    ["CheckForNull", "NullAllowed", "Nullable", "NullableDecl", "NullableType", "RecentlyNullable"];
const NON_NULL: [&str; 4] = ["NonNull", "NonNullDecl", "Nonnull", "NotNull"];
/// These make every type non-null, with its type arguments, unless it says otherwise.
const MARKS_ALL: [&str; 2] = ["NotNullByDefault", "NullMarked"];
const MARKS_RESULTS: [&str; 5] = [
    "ElementTypesAreNonnullByDefault",
    "MethodsReturnNonnullByDefault",
    "NonNullApi",
    "NonNullByDefault",
    "ReturnValuesAreNonnullByDefault",
];
const MARKS_FIELDS: [&str; 2] = ["FieldsAreNonnullByDefault", "NonNullFields"];
const UNMARKS: &str = "NullUnmarked";

fn is_nullable(annotation: &Annotation) -> bool {
    NULLABLE.contains(&annotation.simple_name())
        || annotation.word("when").is_some_and(|when| when == "MAYBE" || when == "NEVER")
}

/// The part of a type that an annotation speaks of. None for javac's second copy of one that can
/// stand both on a declaration and on a type: before `String[]`, that one is on the elements.
fn path_of<'a>(applied: &'a Applied, beside: &[Applied], ty: &Generic) -> Option<&'a [usize]> {
    let Some(path) = &applied.path else { return Some(&[]) };
    let is_declared = |it: &Applied| it.path.is_none() && it.annotation == applied.annotation;
    let through_arrays =
        (0..path.len()).all(|end| matches!(rules::part(ty, &path[..end]), Some(Generic::Array(_))));
    (!(through_arrays && beside.iter().any(is_declared))).then_some(path)
}

impl<'a> Reader<'a> {
    fn applied_to(&self, declaration: Declaration) -> &'a [Applied] {
        let Self { program, annotations, .. } = *self;
        match declaration {
            Declaration::Class(class) => annotations.of_class(&program.classes[class].binary_name),
            Declaration::Field { class, index } => annotations.of_field(program, class, index),
            Declaration::Method(id) => annotations.of_method(program, id, None),
            Declaration::Parameter(id, index) => annotations.of_method(program, id, Some(index)),
        }
    }

    /// Lets one declaration be null wherever the annotations of another allow it.
    fn allow_as(&mut self, declaration: Declaration, model: Declaration, ty: &Generic) {
        let all = self.applied_to(model);
        let nullable = all.iter().filter(|it| is_nullable(&it.annotation));
        for path in nullable.filter_map(|it| path_of(it, all, ty)) {
            self.contracts.nullable.entry(declaration).or_default().allow(path);
        }
    }
}

/// Records where the fuzzer may pass null.
pub(super) fn allow(reader: &mut Reader<'_>) {
    let program = reader.program;
    for (class, declared) in program.classes.iter().enumerate() {
        for (index, field) in declared.fields.iter().enumerate() {
            let own = Declaration::Field { class, index };
            reader.allow_as(own, own, &field.ty.generic);
        }
    }
    for id in program.methods() {
        let (class, method) = (&program.classes[id.class], program.method(id));
        reader.allow_as(Declaration::Method(id), Declaration::Method(id), &method.result.generic);
        for (index, parameter) in method.parameters.iter().enumerate() {
            let inherited = program.lineage(id).map(|owner| Declaration::Parameter(owner, index));
            let is_of_record = class.kind == ClassKind::Record && method.is_constructor();
            let component =
                class.fields.iter().position(|it| is_of_record && it.name == parameter.name);
            let component = component.map(|index| Declaration::Field { class: id.class, index });
            for model in inherited.chain(component) {
                reader.allow_as(Declaration::Parameter(id, index), model, &parameter.ty.generic);
            }
        }
    }
}

/// Jazzer passes null for each parameter of a fuzz test that does not forbid it.
pub(super) fn allow_as_jazzer_does(reader: &mut Reader<'_>) {
    let Reader { program, annotations, .. } = *reader;
    for id in program.methods().filter(|&id| is_fuzz_test(program, annotations, id)) {
        for (index, parameter) in program.method(id).parameters.iter().enumerate() {
            let declaration = Declaration::Parameter(id, index);
            let forbids = |it: &Applied| {
                NON_NULL.contains(&it.annotation.simple_name())
                    && (parameter.ty.is_array() || it.path.as_ref().is_none_or(Vec::is_empty))
            };
            if parameter.ty.is_reference() && !reader.applied_to(declaration).iter().any(forbids) {
                reader.contracts.nullable.entry(declaration).or_default().allow(&[]);
            }
        }
    }
}

/// Adds the conjuncts by which a result or a field, and the elements of a result, are not null.
pub(super) fn forbid(reader: &mut Reader<'_>, site: &Site<'_>) -> Vec<ConjunctId> {
    let (program, contracts) = (reader.program, &*reader.contracts);
    let (modifiers, has_jml_rule, paths) = match site.declaration {
        Declaration::Method(id) => {
            let rule = contracts.methods.get(&id).is_some_and(|it| !it.non_null_results.is_empty());
            (&program.method(id).modifiers, rule, element_paths(site.ty))
        }
        Declaration::Field { class, index } => {
            let spec = contracts.classes.get(&class);
            let rule = spec.is_some_and(|it| !it.of_objects.non_null_fields.is_empty());
            (&program.classes[class].fields[index].modifiers, rule, Vec::new())
        }
        Declaration::Class(_) | Declaration::Parameter(..) => return Vec::new(),
    };
    let whole = (!has_jml_rule).then(Vec::new);
    let mut ids = Vec::new();
    for path in whole.into_iter().chain(paths) {
        let Some(reason) = reason_against_null(reader, site, modifiers, &path) else { continue };
        let text =
            format!("@{reason}: {} not null", be(&site.subject.describe(site.ty, &path), &path));
        let (clause, level) = (reader.clause(site, None, &text), path.len());
        let (role, condition) = match (site.declaration, reader.non_null(site, &path)) {
            (Declaration::Method(id), Ok(condition)) => {
                (Role::NonNullResult { level }, unless_given_null(reader, id, condition))
            }
            (Declaration::Field { index, .. }, Ok(it)) => (Role::NonNullField { index, level }, it),
            _ => continue,
        };
        ids.push(reader.add(clause, site, role, Ok(condition)));
    }
    ids
}

fn be(subject: &str, path: &[usize]) -> String {
    format!("{subject} {}", if path.is_empty() { "is" } else { "are" })
}

/// The elements of an array, or of one of the JDK's collections or maps. Reading any other
/// container may use it up.
fn element_paths(ty: &Generic) -> Vec<Vec<usize>> {
    let parts = match ty.class().map(|class| &*class.binary_name) {
        Some("java.util.Map") => 2,
        Some("java.util.Collection" | "java.util.List" | "java.util.Set") => 1,
        _ => usize::from(matches!(ty, Generic::Array(_))),
    };
    (0..parts).map(|index| vec![index]).collect()
}

/// The simple name of the annotation that forbids null in a part of a declaration's type.
fn reason_against_null(
    reader: &Reader<'_>,
    site: &Site<'_>,
    modifiers: &Modifiers,
    path: &[usize],
) -> Option<String> {
    let (all, ty) = (reader.applied_to(site.declaration), rules::part(site.ty, path)?);
    let is_allowed = reader.contracts.nullable(site.declaration).at(path).is_allowed;
    if is_allowed
        || matches!(ty, Generic::Primitive(_) | Generic::Other)
        || ty.is_named("java.lang.Void")
    {
        return None;
    }
    let here = all.iter().filter(|it| path_of(it, all, site.ty) == Some(path));
    let here: Vec<_> = here.map(|it| &it.annotation).collect();
    let forbids = |it: &&&Annotation| {
        NON_NULL.contains(&it.simple_name())
            && it.word("when").is_none_or(|when| when == "ALWAYS")
            && !rules::is_of_beans(reader.annotations, it)
    };
    // A framework may fill a field in later, as one with `@Inject` or `@Column`.
    let is_injected = matches!(site.declaration, Declaration::Field { .. })
        && modifiers.words.iter().filter_map(|word| word.strip_prefix('@')).any(|name| {
            !NON_NULL.contains(&name)
                || here.iter().any(|it| rules::is_of_beans(reader.annotations, it))
        });
    // Such as `@PolyNull` and `@MonotonicNonNull`.
    let is_qualified = here.iter().any(|it| it.simple_name().to_lowercase().contains("null"));
    // What a type variable or a bare wildcard allows is up to whoever uses the class.
    let is_open = ty.class().is_none() && !matches!(ty, Generic::Array(_));
    match here.iter().find(forbids) {
        _ if is_injected => None,
        Some(explicit) => Some(explicit.simple_name().to_owned()),
        None if is_qualified || is_open => None,
        None => default_against_null(reader, site, path.is_empty()),
    }
}

/// The nearest method, class or package that says anything decides.
fn default_against_null(reader: &Reader<'_>, site: &Site<'_>, is_whole: bool) -> Option<String> {
    let (program, class) = (reader.program, site.scope.class);
    let is_field = matches!(site.declaration, Declaration::Field { .. });
    let own: &[&str] = if is_field { &MARKS_FIELDS } else { &MARKS_RESULTS };
    let scopes = Declaration::scopes(program, class, site.scope.method);
    let applied = scopes.flat_map(|scope| reader.applied_to(scope));
    let mut all = applied.chain(reader.annotations.of_package(program.package_of(class)));
    let nearest = all.find_map(|Applied { annotation, .. }| {
        let name = annotation.simple_name();
        let marks = MARKS_ALL.contains(&name) || (is_whole && own.contains(&name));
        // Eclipse's annotation can list the places that it is for, or none.
        (marks || name == UNMARKS)
            .then_some((marks && annotation.values.is_empty()).then_some(name))
    });
    nearest.flatten().map(str::to_owned)
}

/// A method that is given a null which it does not allow owes its caller nothing.
fn unless_given_null(reader: &Reader<'_>, id: MethodId, condition: Expr) -> Expr {
    let (b, signature) = (&reader.build, super::outside_signature(reader.program, id));
    let parameters = signature.parameters.iter().enumerate().filter(|(index, it)| {
        let declaration = Declaration::Parameter(id, *index);
        it.ty.java().is_reference() && !reader.contracts.nullable(declaration).is_allowed
    });
    parameters.fold(condition, |condition, (index, parameter)| {
        let argument = b.read(&Subject::parameter(index, ""), &parameter.ty.java().text);
        b.test(condition, BinaryOp::Or, b.against_null(argument, BinaryOp::Equal))
    })
}

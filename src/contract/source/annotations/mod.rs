//! Annotations as a source of contracts: Bean Validation, the annotations for null, and the ranges
//! of Jazzer and `org.jetbrains`. They are read from class files, so sources and jars are treated alike.
//!
//! - `rules` says what each annotation demands, and `nullness` where null is allowed or forbidden.
//! - `conditions` turns a rule into an expression, which `build` puts together.
//!
//! Invariant: no expression made here names a type of the program. So a *companion* class can check
//! it, which needs neither the source of its class nor access to it.

mod build;
mod conditions;
mod nullness;
mod rules;

use crate::contract::model::outside::{bean_signature, can_be_checked, outside_signature};
use crate::contract::model::{
    Body, Clause, ConjunctId, Contracts, Declaration, Expr, Origin, Role, Scope, Signature,
};
use crate::java::{Annotations, Applied, ClassKind, Generic, MethodId, Program, Span};
use crate::note::contract::Unchecked;
use build::{Builder, Subject};
use conditions::Conditions;
use rules::{Demand, Rule};

/// Adds the conjuncts that annotations state. This comes after JML, whose rule against null wins.
pub fn read(program: &Program, annotations: &Annotations, contracts: &mut Contracts) {
    let mut reader = Reader { program, annotations, contracts, build: Builder::default() };
    nullness::allow_as_jazzer_does(&mut reader);
    if annotations.is_empty() {
        return;
    }
    nullness::allow(&mut reader);
    for class in 0..program.classes.len() {
        for index in 0..program.classes[class].fields.len() {
            reader.read_field(class, index);
        }
        for id in program.methods_of(class).filter(|&id| can_be_checked(program, id)) {
            reader.read_method(id);
        }
    }
}

struct Reader<'a> {
    program: &'a Program,
    annotations: &'a Annotations,
    contracts: &'a mut Contracts,
    build: Builder,
}

/// A parameter, a result or a field.
struct Site<'a> {
    declaration: Declaration,
    scope: Scope,
    ty: &'a Generic,
    subject: Subject,
    /// The source in which its annotations are written.
    written: Option<Span>,
}

impl<'a> Reader<'a> {
    fn read_field(&mut self, class: usize, index: usize) {
        let (program, declared) = (self.program, &self.program.classes[class]);
        let field = &declared.fields[index];
        if field.modifiers.has("static") {
            return;
        }
        let site = Site {
            declaration: Declaration::Field { class, index },
            scope: Scope { class, method: None, signature: bean_signature().into() },
            ty: &field.ty.generic,
            subject: Subject::field(declared, &field.name),
            written: field.span.or(declared.span),
        };
        let properties = self.add_demands(
            &site,
            self.annotations.of_field(program, class, index),
            &Role::Property,
        );
        let non_null = nullness::forbid(self, &site);
        self.add_to_class(class, properties, non_null);
    }

    fn add_to_class(
        &mut self,
        class: usize,
        properties: Vec<ConjunctId>,
        non_null: Vec<ConjunctId>,
    ) {
        if properties.len() + non_null.len() > 0 {
            let spec = self.contracts.classes.entry(class).or_default();
            spec.conjuncts.extend(properties.iter().chain(&non_null));
            spec.annotated.properties.extend(properties);
            spec.annotated.non_null_fields.extend(non_null);
        }
    }

    fn read_method(&mut self, id: MethodId) {
        let (program, method) = (self.program, self.program.method(id));
        let signature: Signature = outside_signature(program, id);
        let scope = Scope { class: id.class, method: Some(id), signature: signature.into() };
        let mut preconditions = Vec::new();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let site = Site {
                declaration: Declaration::Parameter(id, index),
                scope: scope.clone(),
                ty: &parameter.ty.generic,
                subject: Subject::parameter(index, &parameter.name),
                written: parameter.span,
            };
            let own = self.without_copies(id, Some(index), &parameter.name);
            preconditions.extend(self.add_demands(&site, own, &Role::Requires));
        }
        let result = Site {
            declaration: Declaration::Method(id),
            scope,
            ty: &method.result.generic,
            subject: Subject::result(),
            written: method.span,
        };
        let own = self.without_copies(id, None, &method.name);
        let non_null = nullness::forbid(self, &result);
        let postconditions = if is_getter(program, id) {
            self.read_getter(id, &result, own)
        } else {
            self.add_demands(&result, own, &Role::Ensures)
        };
        if preconditions.len() + postconditions.len() + non_null.len() > 0 {
            let spec = self.contracts.methods.entry(id).or_default();
            spec.conjuncts.extend(preconditions.iter().chain(&postconditions).chain(&non_null));
            spec.annotated.preconditions = preconditions;
            spec.annotated.postconditions = postconditions;
            spec.annotated.non_null_results = non_null;
        }
    }

    /// To Bean Validation, a constraint on a getter is one on the property, as if it stood on the
    /// field. Gives the postconditions that other annotations state.
    fn read_getter(
        &mut self,
        id: MethodId,
        result: &Site<'_>,
        all: Vec<&'a Applied>,
    ) -> Vec<ConjunctId> {
        let (of_beans, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| rules::is_of_beans(self.annotations, &it.annotation));
        let postconditions = self.add_demands(result, others, &Role::Ensures);
        let site = Site {
            scope: Scope { class: id.class, method: None, signature: bean_signature().into() },
            subject: Subject::getter(
                &self.program.classes[id.class],
                &self.program.method(id).name,
            ),
            ..*result
        };
        let properties = self.add_demands(&site, of_beans, &Role::Property);
        self.add_to_class(id.class, properties, Vec::new());
        postconditions
    }

    /// javac copies the annotations of a record's component to its constructor and its accessor.
    /// Those of Bean Validation speak of the field alone, since a record may be built invalid.
    fn without_copies(
        &self,
        id: MethodId,
        parameter: Option<usize>,
        name: &str,
    ) -> Vec<&'a Applied> {
        let (program, annotations) = (self.program, self.annotations);
        let (class, method) = (&program.classes[id.class], program.method(id));
        let is_copied_to = class.kind == ClassKind::Record
            && if parameter.is_some() {
                method.is_constructor()
            } else {
                method.parameters.is_empty()
            };
        let component = class.fields.iter().position(|field| is_copied_to && field.name == name);
        let of_field =
            component.map_or(&[][..], |index| annotations.of_field(program, id.class, index));
        let is_copy = |it: &Applied| {
            rules::is_of_beans(annotations, &it.annotation)
                && of_field.iter().any(|own| own.annotation == it.annotation)
        };
        annotations.of_method(program, id, parameter).iter().filter(|it| !is_copy(it)).collect()
    }

    /// Adds a clause for each annotation that demands something, with a conjunct for each rule.
    fn add_demands(
        &mut self,
        site: &Site<'_>,
        applied: impl IntoIterator<Item = &'a Applied>,
        role: &Role,
    ) -> Vec<ConjunctId> {
        let mut ids = Vec::new();
        let mut demands = rules::demands(self.annotations, site.ty, applied);
        // What is said of a container comes before what is said of its elements.
        demands.sort_by_key(|demand| demand.path.len());
        for Demand { annotation, path, rules } in demands {
            let text = format!("{annotation} on {}", site.subject.describe(site.ty, &path));
            let clause = self.clause(site, Some(annotation.simple_name()), &text);
            for rule in &rules {
                let condition = self.conditions(role).of(site, &path, rule);
                ids.push(self.add(clause.clone(), site, role.clone(), condition));
            }
        }
        ids
    }

    fn conditions(&self, role: &Role) -> Conditions<'_> {
        Conditions { program: self.program, build: &self.build, filters: role.is_precondition() }
    }

    fn add(
        &mut self,
        clause: Clause,
        site: &Site<'_>,
        role: Role,
        condition: Result<Expr, Unchecked>,
    ) -> ConjunctId {
        let conjunct =
            self.contracts.conjuncts.add(clause, site.scope.clone(), role, Body::Unparsed);
        match condition {
            Ok(expr) => conjunct.body = Body::Value(expr),
            Err(reason) => conjunct.refuse(reason),
        }
        conjunct.id
    }

    /// The clause is at the annotation with that simple name, or else at the declaration.
    fn clause(&mut self, site: &Site<'_>, annotation: Option<&str>, text: &str) -> Clause {
        let (program, class) = (self.program, site.scope.class);
        let source = program.file_of(class);
        let (method, field) = match site.declaration {
            Declaration::Method(id) | Declaration::Parameter(id, _) => (Some(id), None),
            Declaration::Field { index, .. } => {
                (None, Some(&*program.classes[class].fields[index].name))
            }
            Declaration::Class(_) => (None, None),
        };
        let found = site.written.and_then(|span| {
            let word = annotation.map(|name| format!("@{name}"));
            Some(span.start + span.of(&source.text).find(word.as_deref().or(field)?)?)
        });
        let declared = method.map_or_else(|| source.at_line(None), |id| program.location_of(id));
        let start = found.or(site.written.map(|span| span.start)).unwrap_or(0);
        Clause {
            id: self.contracts.clause_ids.fresh(),
            origin: Origin::Annotation,
            file: program.classes[class].file,
            span: Span::new(start, start),
            place: found.is_none().then_some(declared),
            text: text.into(),
        }
    }

    fn non_null(&self, site: &Site<'_>, path: &[usize]) -> Result<Expr, Unchecked> {
        self.conditions(&Role::Ensures).of(site, path, &Rule::NotNull)
    }
}

fn is_getter(program: &Program, id: MethodId) -> bool {
    let method = program.method(id);
    let has_prefix =
        |prefix| method.name.strip_prefix(prefix).is_some_and(|rest: &str| !rest.is_empty());
    let is_named = match &*method.result.text {
        "void" => false,
        "boolean" => ["get", "is", "has"].into_iter().any(has_prefix),
        _ => has_prefix("get"),
    };
    is_named && method.parameters.is_empty() && !method.is_static()
}

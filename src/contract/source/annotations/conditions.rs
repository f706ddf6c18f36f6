//! A rule as a condition on one value. Where it can, the condition is plain Java, which repair, the
//! solver and exported tests all understand. The rest asks the agent's `Constraints`.

use super::Site;
use super::build::{Builder, Subject, as_argument};
use super::rules::{Rule, part};
use crate::contract::model::outside::{
    COLLECTION, DECIMAL, LIST, MAP, OBJECT, OPTIONAL, STRING, outside_type,
};
use crate::contract::model::{Binder, Expr, ExprKind, Literal, Quantified, Quantifier, TypeName};
use crate::contract::runtime::{ADDRESSES, CONSTRAINTS};
use crate::java::{BinaryOp, Element, Generic, Primitive, Program, Type, is_of_jdk};
use crate::note::contract::Unchecked;
use BinaryOp::{And, AtMost, Equal, Greater, Less, NotEqual, Or};

type Condition = Result<Expr, Unchecked>;

pub(super) struct Conditions<'a> {
    pub program: &'a Program,
    pub build: &'a Builder,
    /// Whether the condition keeps inputs out, and does not judge results.
    pub filters: bool,
}

/// A subject with its declared type, and the type under which a companion sees it.
struct Typed<'a> {
    subject: Subject,
    ty: &'a Generic,
    seen: String,
}

impl Conditions<'_> {
    /// The path leads from the site's value to those that must meet the rule.
    pub fn of(&self, site: &Site<'_>, path: &[usize], rule: &Rule) -> Condition {
        let value = self.typed(site.subject.clone(), site.ty);
        if *site.ty == Generic::Other {
            Err(Unchecked::NoSuchValue)
        } else if site.subject.is_of_bean() {
            self.bind(self.read(&value), &site.subject.text, site.ty, |it| {
                self.inside(it, path, rule)
            })
        } else {
            self.inside(&value, path, rule)
        }
    }

    fn typed<'t>(&self, subject: Subject, ty: &'t Generic) -> Typed<'t> {
        Typed { subject, ty, seen: outside_type(self.program, ty) }
    }

    fn read(&self, value: &Typed<'_>) -> Expr {
        self.build.read(&value.subject, &value.seen)
    }

    /// Evaluates something once, for a condition that may read it several times.
    fn bind(
        &self,
        initial: Expr,
        text: &str,
        ty: &Generic,
        condition: impl FnOnce(&Typed<'_>) -> Condition,
    ) -> Condition {
        let seen = outside_type(self.program, ty);
        let variable = self.build.variable("value", text, &seen, Binder::Let);
        let body = condition(&self.typed(Subject::of(&variable), ty))?;
        let initial = self.build.cast(initial, &seen);
        Ok(self.build.expr("boolean", ExprKind::Let(variable, initial.into(), body.into())))
    }

    fn unless_null(&self, value: &Typed<'_>, condition: Expr) -> Expr {
        if matches!(value.ty, Generic::Primitive(_)) {
            return condition;
        }
        self.build.test(self.build.against_null(self.read(value), Equal), Or, condition)
    }

    fn inside(&self, value: &Typed<'_>, path: &[usize], rule: &Rule) -> Condition {
        let Some((&index, rest)) = path.split_first() else { return self.of_value(value, rule) };
        let (b, name) = (self.build, &value.subject.text);
        let element = part(value.ty, &[index]).ok_or(Unchecked::UnknownContainer)?;
        let of_element = |it: &Typed<'_>| self.inside(it, rest, rule);
        let copy = |collection: Expr| {
            let name = "java.util.ArrayList<java.lang.Object>".to_owned();
            let class = TypeName { written: name.clone(), qualified: name.clone() };
            b.expr(&name, ExprKind::New(class, vec![as_argument(collection)]))
        };
        let arity = value.ty.arguments().len();
        let list = match (&*value.seen, arity) {
            _ if matches!(value.ty, Generic::Array(_)) => self.read(value),
            (LIST, 1) => self.read(value),
            (COLLECTION, 1) => copy(self.read(value)),
            (MAP, 2) => {
                copy(b.call(self.read(value), ["keySet", "values"][index], vec![], COLLECTION))
            }
            // Bean Validation takes an empty `Optional` for one that holds null.
            (OPTIONAL, _) => {
                let null = b.expr(OBJECT, ExprKind::Literal(Literal::Null));
                let content = b.call(self.read(value), "orElse", vec![null], OBJECT);
                let text = format!("the content of {name}");
                return Ok(self.unless_null(value, self.bind(content, &text, element, of_element)?));
            }
            (_, 1) if self.program.view_as(value.ty, "java.lang.Iterable").is_some() => {
                b.call_static(CONSTRAINTS, "listOf", vec![self.read(value)], LIST)
            }
            _ => return Err(Unchecked::UnknownContainer),
        };
        let ty = if list.java_type().is_array() { value.seen.clone() } else { LIST.to_owned() };
        let (all, i) = (
            b.variable("all", "", &ty, Binder::Let),
            b.variable("i", "i", "int", Binder::Quantifier),
        );
        let (each, at) = (|| b.read(&Subject::of(&all), &ty), || b.read(&Subject::of(&i), "int"));
        let (length, item) = match ty.strip_suffix("[]") {
            Some(item) => (
                b.expr("int", ExprKind::Length(each().into())),
                b.expr(item, ExprKind::Index(each().into(), at().into())),
            ),
            None => {
                (b.call(each(), "size", vec![], "int"), b.call(each(), "get", vec![at()], OBJECT))
            }
        };
        let range = b.test(b.test(b.integer(0), AtMost, at()), And, b.test(at(), Less, length));
        let body = self.bind(item, &format!("element i of {name}"), element, of_element)?;
        let (quantifier, variables) = (Quantifier::Forall, vec![i.clone()]);
        let forall = Quantified { quantifier, variables, range: Some(range), body, wraps: false };
        let forall = b.expr("boolean", ExprKind::Quantified(forall.into()));
        Ok(self.unless_null(
            value,
            b.expr("boolean", ExprKind::Let(all.clone(), list.into(), forall.into())),
        ))
    }

    fn of_value(&self, value: &Typed<'_>, rule: &Rule) -> Condition {
        let (b, it) = (self.build, || self.read(value));
        let is_primitive = matches!(value.ty, Generic::Primitive(_));
        let there_and = |condition| Ok(b.test(b.against_null(it(), NotEqual), And, condition));
        let ask = |name, more: Vec<Expr>, result| {
            b.call_static(CONSTRAINTS, name, [it()].into_iter().chain(more).collect(), result)
        };
        let condition = match rule {
            Rule::Unchecked(reason) => return Err(reason.clone()),
            Rule::NotNull | Rule::Null | Rule::Valid if is_primitive => {
                return Ok(b.boolean(!matches!(rule, Rule::Null)));
            }
            Rule::NotNull => return Ok(b.against_null(it(), NotEqual)),
            Rule::Null => return Ok(b.against_null(it(), Equal)),
            Rule::NotEmpty => return there_and(b.test(self.size(value)?, Greater, b.integer(0))),
            Rule::NotBlank => return there_and(self.not_blank(value)?),
            Rule::Valid => return self.valid(value),
            Rule::Is(wanted) if Type::named(&value.seen).unboxed() == Some(Primitive::Boolean) => {
                b.test(it(), Equal, b.boolean(*wanted))
            }
            Rule::Is(_) => return Err(Unchecked::UnfitType),
            Rule::Bound(op, bound) => self.bound(value, *op, bound)?,
            Rule::FloatingBound(op, bound) => {
                b.test(b.test(it(), *op, b.floating(bound)), Or, self.of_double(value, "isNaN"))
            }
            Rule::NotMinusZero => {
                let both = vec![it(), b.floating("0.0d")];
                let order = b.call_static("java.lang.Double", "compare", both, "int");
                b.test(order, BinaryOp::AtLeast, b.integer(0))
            }
            Rule::NotNan => b.not(self.of_double(value, "isNaN")),
            Rule::Finite => self.of_double(value, "isFinite"),
            Rule::Size(op, limit) => b.test(self.size(value)?, *op, b.integer(*limit)),
            Rule::Utf8Length(op, limit) => {
                let length =
                    b.call_static(CONSTRAINTS, "utf8Length", vec![self.text(value)?], "int");
                b.test(length, *op, b.integer(*limit))
            }
            Rule::Digits { integer, fraction } => {
                ask("hasDigits", vec![b.integer(*integer), b.integer(*fraction)], "boolean")
            }
            Rule::Matches(expression) => {
                b.call(self.text(value)?, "matches", vec![b.units(expression)], "boolean")
            }
            Rule::Email => b.call_static(ADDRESSES, "isEmail", vec![self.text(value)?], "boolean"),
            Rule::Time(op) => b.test(ask("comparedToNow", vec![], "int"), *op, b.integer(0)),
            Rule::OneOf(choices) => self.one_of(value, choices)?,
        };
        Ok(self.unless_null(value, condition))
    }

    fn of_double(&self, value: &Typed<'_>, test: &str) -> Expr {
        self.build.call_static("java.lang.Double", test, vec![self.read(value)], "boolean")
    }

    fn text(&self, value: &Typed<'_>) -> Condition {
        match &*value.seen {
            STRING => Ok(self.read(value)),
            OBJECT => Ok(self.build.call(self.read(value), "toString", vec![], STRING)),
            _ => Err(Unchecked::UnfitType),
        }
    }

    fn size(&self, value: &Typed<'_>) -> Condition {
        let (b, it) = (self.build, self.read(value));
        let size = match &*value.seen {
            STRING => b.call(it, "length", vec![], "int"),
            LIST | COLLECTION | MAP => b.call(it, "size", vec![], "int"),
            OBJECT => b.call_static(CONSTRAINTS, "size", vec![it], "int"),
            array if array.ends_with("[]") => b.expr("int", ExprKind::Length(it.into())),
            _ => return Err(Unchecked::UnfitType),
        };
        Ok(Expr { text: format!("the size of {}", value.subject.text), ..size })
    }

    /// Hibernate Validator 8 goes by `trim`, and 9 by `isBlank`. An input must pass under both, and a
    /// result under either.
    fn not_blank(&self, value: &Typed<'_>) -> Condition {
        let b = self.build;
        let trimmed = b.call(self.text(value)?, "trim", vec![], STRING);
        let is_empty = b.call(trimmed, "isEmpty", vec![], "boolean");
        let only_blanks = b.text(r"\p{javaWhitespace}*");
        let is_blank = b.call(self.text(value)?, "matches", vec![only_blanks], "boolean");
        Ok(b.test(b.not(is_empty), if self.filters { And } else { Or }, b.not(is_blank)))
    }

    fn bound(&self, value: &Typed<'_>, op: BinaryOp, bound: &str) -> Condition {
        let (b, it) = (self.build, self.read(value));
        let nearest =
            bound.parse::<f64>().ok().filter(|it| it.is_finite()).ok_or(Unchecked::NoNumber)?;
        Ok(match (Type::named(&value.seen).unboxed(), bound.parse::<i64>()) {
            (Some(Primitive::Boolean), _) => return Err(Unchecked::UnfitType),
            (Some(_), Ok(integer)) => b.test(it, op, b.integer(integer)),
            (Some(own), _) if own.is_floating() => {
                b.test(it, op, b.floating(&format!("{nearest:?}d")))
            }
            // A test can say this, and the search learns more from the other form.
            _ if value.seen == DECIMAL && !self.filters => {
                let class = TypeName { written: DECIMAL.to_owned(), qualified: DECIMAL.to_owned() };
                let limit = b.expr(DECIMAL, ExprKind::New(class, vec![as_argument(b.text(bound))]));
                b.test(b.call(it, "compareTo", vec![limit], "int"), op, b.integer(0))
            }
            _ => {
                let excess =
                    b.call_static(CONSTRAINTS, "excess", vec![it, b.text(bound)], "double");
                b.test(excess, op, b.integer(0))
            }
        })
    }

    fn one_of(&self, value: &Typed<'_>, choices: &[Element]) -> Condition {
        let b = self.build;
        let is = |choice: &Element| match (choice, Type::named(&value.seen).unboxed()) {
            (Element::Text(units), None) => {
                Ok(b.call(self.text(value)?, "equals", vec![b.units(units)], "boolean"))
            }
            (Element::Word(number), Some(Primitive::Float))
                if number.ends_with(char::is_numeric) =>
            {
                Ok(b.test(self.read(value), Equal, b.floating(&format!("{number}f"))))
            }
            (Element::Word(number), Some(_)) => self.bound(value, Equal, number),
            _ => Err(Unchecked::UnfitType),
        };
        let all = choices.iter().map(is).collect::<Result<Vec<_>, _>>()?;
        all.into_iter().reduce(|any, next| b.test(any, Or, next)).ok_or(Unchecked::NoSuchValue)
    }

    /// The constraints of a dependency's class are not read, so nothing is known of its objects.
    fn valid(&self, value: &Typed<'_>) -> Condition {
        let is_foreign = |part: &Generic| {
            part.class().is_some_and(|class| {
                !is_of_jdk(&class.binary_name) && self.program.class_of(part).is_none()
            })
        };
        if value.ty.any(&is_foreign) {
            return Err(Unchecked::BeanOfDependency);
        }
        let bean = Expr { text: String::new(), ..self.read(value) };
        Ok(self.build.expr("boolean", ExprKind::Valid(bean.into())))
    }
}

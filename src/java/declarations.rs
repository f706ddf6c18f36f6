//! Classes and their members. The agent's `Declarations` writes these as JSON.

use super::{
    Body, Classes, FileId, Location, MemberUse, SourceFile, Span, Syntax, Type, jdk_throws,
};
use serde::Deserialize;
use std::collections::HashMap;

pub struct Program {
    pub files: Vec<SourceFile>,
    /// In the order of the sources, each before the classes inside it.
    pub classes: Classes,
    by_binary_name: HashMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId {
    pub class: usize,
    pub index: usize,
}

#[derive(Debug, Deserialize)]
pub struct Class {
    #[serde(default)]
    pub file: FileId,
    /// For a class that was given as a class file: the path of its source, as `shop/Ledger.java`.
    pub compiled_from: Option<String>,
    /// None for a class file, and for the class that javac wraps around a compact source file.
    /// Empty for a class that an annotation processor has added.
    pub span: Option<Span>,
    /// As the JVM names it: `shop.Ledger$Entry`.
    pub binary_name: String,
    /// As source code names it: `shop.Ledger.Entry`. Empty for an anonymous class.
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub kind: ClassKind,
    pub nesting: Nesting,
    pub modifiers: Modifiers,
    /// The binary names of all its superclasses and interfaces, direct or not.
    pub supertypes: Vec<String>,
    /// Everything written in its body: fields, methods, initialisers and classes.
    #[serde(default)]
    pub members: Vec<Span>,
    pub fields: Vec<Variable>,
    pub methods: Vec<Method>,
    /// Its Java `assert` statements.
    #[serde(default)]
    pub asserts: Vec<Span>,
    #[serde(default)]
    adoptions: Vec<Adoption>,
}

/// In `class C extends B implements I`, a method that `C` inherits from `B` may implement one of `I`,
/// though `B` knows nothing of `I`. `C` then *adopts* it.
#[derive(Debug, Deserialize)]
struct Adoption {
    name: String,
    inherited: Overridden,
    implemented: Overridden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassKind {
    Class,
    Interface,
    Enum,
    Record,
    AnnotationType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    TopLevel,
    Member,
    Local,
    Anonymous,
}

#[derive(Debug, Deserialize)]
pub struct Modifiers {
    /// The keywords, implicit ones too, and each annotation as `@Name`.
    pub words: Vec<String>,
    pub span: Option<Span>,
}

#[derive(Debug, Deserialize)]
pub struct Method {
    pub name: String,
    pub descriptor: String,
    pub origin: Origin,
    /// None unless it is written in a source file.
    pub span: Option<Span>,
    pub body: Option<Span>,
    /// Where a class file says that its code starts.
    line: Option<usize>,
    /// None if the body cannot hold JML.
    pub statements: Option<Body>,
    /// The tree of its body, if that is short and the method may be pure.
    pub syntax: Option<Syntax>,
    pub modifiers: Modifiers,
    /// Declarations such as `E extends Number`; for a constructor, those of its class too.
    pub type_parameters: Vec<String>,
    /// How many of the type parameters the method declares itself. They come first.
    pub own_type_parameters: usize,
    pub parameters: Vec<Variable>,
    pub result: Type,
    pub throws: Vec<String>,
    pub javadoc: Option<String>,
    pub overrides: Vec<Overridden>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Written in a source file, or implied as a default constructor is.
    Source,
    /// Added to a class of the sources, as by Lombok.
    Processor,
    ClassFile,
}

#[derive(Debug, Deserialize)]
pub struct Overridden {
    /// Its binary name.
    pub class: String,
    pub descriptor: String,
}

#[derive(Debug, Deserialize)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub erased: String,
    pub span: Option<Span>,
    pub modifiers: Modifiers,
}

impl Modifiers {
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }
}

impl Class {
    pub fn is_class_file(&self) -> bool {
        self.compiled_from.is_some()
    }

    /// Whether another class of the same file lies within it.
    fn surrounds(&self, inner: &Self) -> bool {
        if self.is_class_file() {
            let rest = inner.binary_name.strip_prefix(&self.binary_name);
            return rest.is_some_and(|rest| rest.starts_with('$'));
        }
        self.span.is_none_or(|span| span.contains(inner.span.map_or(0, |span| span.start)))
    }

    pub fn simple_name(&self) -> &str {
        without_package(&self.name)
    }

    /// The simple name. An anonymous class goes by its number, as in `Ledger$1`.
    pub fn label(&self) -> &str {
        without_package(if self.name.is_empty() { &self.binary_name } else { &self.name })
    }

    /// The offset of the brace that closes its body.
    pub fn closing_brace(&self) -> Option<usize> {
        self.span.map(|span| span.end - 1)
    }
}

impl Method {
    pub fn is_main(&self) -> bool {
        self.name == "main" && matches!(&*self.descriptor, "([Ljava/lang/String;)V" | "()V")
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn is_static(&self) -> bool {
        self.modifiers.has("static")
    }

    pub fn is_private(&self) -> bool {
        self.modifiers.has("private")
    }

    pub fn has_body(&self) -> bool {
        let is_bodiless = self.modifiers.has("abstract") || self.modifiers.has("native");
        self.body.is_some() || (self.origin != Origin::Source && !is_bodiless)
    }

    /// The names after `@throws` and `@exception` in its Javadoc.
    pub fn documented_exceptions(&self) -> Vec<String> {
        let words: Vec<_> = self.javadoc.iter().flat_map(|text| text.split_whitespace()).collect();
        let is_quoted = |at: usize| at > 0 && words[at - 1].starts_with("{@");
        let tags = (0..words.len())
            .filter(|&at| matches!(words[at], "@throws" | "@exception") && !is_quoted(at));
        let named =
            tags.filter_map(|at| words[at + 1..].iter().find(|word| !word.starts_with("{@")));
        let is_name_part = |c: char| c.is_alphanumeric() || "_$.".contains(c);
        let name = |word: &&str| {
            Some(word.split(|c| !is_name_part(c)).next()?.trim_end_matches('.').to_owned())
        };
        named.filter_map(name).collect()
    }

    /// The exceptions that the JDK documents for this method of a class, or for those that it
    /// overrides.
    pub fn exceptions_of_jdk(&self, class: &Class) -> Vec<&'static str> {
        let overrides = self.overrides.iter().map(|each| (&each.class, &each.descriptor));
        let all = overrides.chain([(&class.binary_name, &self.descriptor)]);
        all.flat_map(|(class, descriptor)| jdk_throws::documented(class, &self.name, descriptor))
            .collect()
    }
}

fn without_package(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl Program {
    pub fn new(files: Vec<SourceFile>, mut classes: Vec<Class>) -> Self {
        classes.sort_by_key(|class| (class.file, class.span));
        let names = classes.iter().map(|class| class.binary_name.clone());
        let by_binary_name = names.zip(0..).collect();
        Self { files, classes: Classes::new(classes), by_binary_name }
    }

    pub fn class_index(&self, binary_name: &str) -> Option<usize> {
        self.by_binary_name.get(binary_name).copied()
    }

    pub fn method(&self, id: MethodId) -> &Method {
        &self.classes[id.class].methods[id.index]
    }

    pub fn methods_of(&self, class: usize) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.classes[class].methods.len()).map(move |index| MethodId { class, index })
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        (0..self.classes.len()).flat_map(|class| self.methods_of(class))
    }

    pub fn find_method(&self, class: &str, name: &str, descriptor: &str) -> Option<MethodId> {
        self.methods_of(self.class_index(class)?).find(|&id| {
            let method = self.method(id);
            method.name == name && method.descriptor == descriptor
        })
    }

    /// The class of the field or method that a use refers to, and its index there.
    pub fn find_member(
        &self,
        used: &MemberUse,
        name: &str,
        is_call: bool,
    ) -> Option<(usize, usize)> {
        let class = self.class_index(&used.class)?;
        let Class { fields, methods, .. } = &self.classes[class];
        let is_called = |method: &Method| {
            method.name == name && method.parameters.iter().map(|p| &p.erased).eq(&used.parameters)
        };
        let index = if is_call {
            methods.iter().position(is_called)
        } else {
            fields.iter().position(|field| field.name == name)
        };
        Some((class, index?))
    }

    /// A class, and then all its superclasses and interfaces that belong to the program.
    pub fn with_supertypes(&self, class: usize) -> impl Iterator<Item = usize> {
        let supertypes = self.classes[class].supertypes.iter();
        std::iter::once(class).chain(supertypes.filter_map(|name| self.class_index(name)))
    }

    /// The methods that a method overrides, with None for each that is not the program's own.
    pub fn overridden(&self, id: MethodId) -> impl Iterator<Item = Option<MethodId>> {
        let method = self.method(id);
        let overrides = method.overrides.iter();
        overrides.map(|other| self.find_method(&other.class, &method.name, &other.descriptor))
    }

    /// Each inherited method that a class adopts, with the interface's method that it implements.
    pub fn adoptions(&self, class: usize) -> impl Iterator<Item = (MethodId, MethodId)> {
        self.classes[class].adoptions.iter().filter_map(
            |Adoption { name, inherited, implemented }| {
                let find = |it: &Overridden| self.find_method(&it.class, name, &it.descriptor);
                find(inherited).zip(find(implemented))
            },
        )
    }

    /// Whether a method has a body, or is an enum's and has one in each constant.
    pub fn has_code(&self, id: MethodId) -> bool {
        self.method(id).has_body()
            || (self.classes[id.class].kind == ClassKind::Enum && self.method(id).span.is_some())
    }

    /// Whether code in its package can name a class.
    pub fn is_nameable(&self, class: usize) -> bool {
        self.enclosing(class).map(|outer| &self.classes[outer]).all(|outer| {
            matches!(outer.nesting, Nesting::TopLevel | Nesting::Member)
                && !outer.modifiers.has("private")
                && (outer.span.is_some() || outer.is_class_file())
        })
    }

    /// Whether code in any package can name a class.
    pub fn is_public(&self, class: usize) -> bool {
        self.enclosing(class).all(|outer| self.classes[outer].modifiers.has("public"))
    }

    /// Whether code in one class can name another.
    pub fn can_name(&self, user: usize, class: usize) -> bool {
        self.is_public(class)
            || (self.is_nameable(class) && self.package_of(user) == self.package_of(class))
            || (self.enclosing(user).last() == self.enclosing(class).last()
                && !self.classes[class].name.is_empty())
    }

    /// Whether code in any package can call a method.
    pub fn is_public_api(&self, id: MethodId) -> bool {
        self.method(id).modifiers.has("public") && self.is_public(id.class)
    }

    pub fn is_deprecated(&self, id: MethodId) -> bool {
        let Method { modifiers, javadoc, .. } = self.method(id);
        modifiers.has("@Deprecated")
            || javadoc.as_ref().is_some_and(|it| it.contains("@deprecated"))
    }

    /// A method, and then all the program's methods that it overrides.
    pub fn lineage(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        std::iter::once(id).chain(self.overridden(id).flatten())
    }

    /// A class, and then the classes around it, innermost first.
    pub fn enclosing(&self, class: usize) -> impl Iterator<Item = usize> {
        let inner = &self.classes[class];
        let before = (0..=class).rev();
        let of_file = before.take_while(move |&outer| self.classes[outer].file == inner.file);
        of_file.filter(move |&outer| outer == class || self.classes[outer].surrounds(inner))
    }

    pub fn classes_in(&self, file: FileId) -> std::ops::Range<usize> {
        self.classes.partition_point(|class| class.file < file)
            ..self.classes.partition_point(|class| class.file <= file)
    }

    pub fn file_of(&self, class: usize) -> &SourceFile {
        let file = self.classes[class].file;
        self.files.get(file).unwrap_or_else(|| &self.classes.library_files[file - self.files.len()])
    }

    /// Whether a line of a class belongs to a Java `assert`.
    pub fn asserts_at(&self, class: usize, line: usize) -> bool {
        let file = self.file_of(class);
        let mut asserts = self.classes[class].asserts.iter();
        asserts.any(|span| (file.line_of(span.start)..=file.line_of(span.end)).contains(&line))
    }

    /// Where a method is declared. For a method that javac has added, that is where its class is.
    pub fn location_of(&self, id: MethodId) -> Location {
        let method = self.method(id);
        if method.origin == Origin::ClassFile {
            return self.file_of(id.class).at_line(method.line);
        }
        let after_modifiers =
            method.modifiers.span.filter(|_| method.span.is_some()).map(|span| span.end);
        let start =
            after_modifiers.or(method.span.or(self.classes[id.class].span).map(|span| span.start));
        let file = self.file_of(id.class);
        // An annotation may stand on a line of its own.
        let blanks =
            |start: usize| file.text[start..].len() - file.text[start..].trim_start().len();
        file.at_offset(start.map_or(0, |start| start + blanks(start)))
    }

    /// The method that a line belongs to, or else the last one before it. Code in a local or an
    /// anonymous class belongs to the method around it.
    pub fn method_at(&self, file: FileId, line: usize) -> Option<MethodId> {
        let is_member = |&class: &usize| {
            let mut nestings = self.enclosing(class).map(|it| self.classes[it].nesting);
            nestings.all(|it| matches!(it, Nesting::TopLevel | Nesting::Member))
        };
        let methods = self.classes_in(file).filter(is_member).flat_map(|it| self.methods_of(it));
        let starts = methods.filter_map(|id| Some((self.location_of(id).line?, id)));
        starts.filter(|&(start, _)| start <= line).max().map(|(_, id)| id)
    }

    /// As in Javadoc: `shop.Ledger#withdraw(int)`, and `shop.Ledger#Ledger()` for a constructor.
    pub fn display_name(&self, id: MethodId) -> String {
        let (class, method) = (&self.classes[id.class], self.method(id));
        let name = if method.is_constructor() { class.simple_name() } else { &method.name };
        let types: Vec<_> = method.parameters.iter().map(|p| without_package(&p.erased)).collect();
        let owner = match class.nesting {
            Nesting::TopLevel | Nesting::Member => &class.name,
            Nesting::Local | Nesting::Anonymous => &class.binary_name,
        };
        format!("{owner}#{name}({})", types.join(","))
    }
}

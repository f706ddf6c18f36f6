//! Writes the callers. OpenJML compiles an entry check into the caller, so reflection has none.

use crate::java::Program;
use crate::value::{Callable, Form};
use std::path::PathBuf;

/// A class whose one method passes its parameters on to a callable.
pub struct Caller {
    /// Its binary name.
    pub class: String,
    pub signature: u32,
    pub callee: String,
    pub descriptor: String,
}

impl Caller {
    /// It lies in the callable's package, to reach what is not public.
    pub fn of(program: &Program, callable: &Callable) -> Self {
        let owner = &program.classes[callable.method.class].binary_name;
        let package = &owner[..owner.rfind('.').map_or(0, |dot| dot + 1)];
        let method = program.method(callable.method);
        Self {
            class: format!("{package}JmlfuzzCaller{}", callable.index),
            signature: callable.signature,
            callee: method.name.clone(),
            descriptor: method.descriptor.clone(),
        }
    }

    pub fn file(&self) -> PathBuf {
        format!("{}.java", self.class.replace('.', "/")).into()
    }

    pub fn source(&self, callable: &Callable) -> String {
        let (header, class) = match self.class.rsplit_once('.') {
            Some((package, class)) => (format!("package {package};\n\n"), class),
            None => (String::new(), self.class.as_str()),
        };
        let names: Vec<_> =
            (0..callable.operands.len()).map(|index| format!("operand{index}")).collect();
        let typed = callable.operands.iter().zip(&names);
        let parameters: Vec<_> =
            typed.map(|(schema, name)| format!("{} {name}", schema.java)).collect();
        let arguments = names[usize::from(callable.form == Form::Instance)..].join(", ");
        let call = match callable.form {
            Form::Constructor => format!("new {}({arguments})", callable.class),
            Form::Static | Form::Driver | Form::Harness => {
                format!("{}.{}({arguments})", callable.class, callable.name)
            }
            Form::Instance => format!("operand0.{}({arguments})", callable.name),
        };
        let may_build = callable.form == Form::Constructor
            || (callable.form == Form::Static && self.descriptor.contains(")L"));
        let (result, keyword) =
            if may_build { ("java.lang.Object", "return ") } else { ("void", "") };
        format!(
            "{header}/*@ nullable_by_default @*/
public class {class} {{
    public static {result} call({}) throws java.lang.Throwable {{
        {keyword}{call};
    }}
}}
",
            parameters.join(", ")
        )
    }
}

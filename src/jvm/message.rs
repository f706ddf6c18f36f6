//! Defines, once, what this process and the agent must agree on.
//!
//! Each macro here declares a Rust item, and a test of the same name that keeps a Java class under
//! `jmlfuzz.generated` equal to it. So change the Rust definition first, run `./test --quick`, and
//! then use the new Java. Fields and variants can be reordered freely, since the binary embeds the
//! only agent that it talks to.

use super::Request;
#[cfg(test)]
use crate::generated::JavaType;

/// A value that can be sent to the agent.
pub trait Field {
    fn write(&self, request: &mut Request);

    #[cfg(test)]
    fn java() -> JavaType;
}

macro_rules! integer_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[allow(clippy::unnecessary_cast, clippy::cast_lossless)]
            fn write(&self, request: &mut Request) {
                request.integer(*self as u32);
            }

            #[cfg(test)]
            fn java() -> JavaType {
                JavaType::built_in("int", "Integer", "integer")
            }
        }
    )*};
}

integer_fields!(i32, u32, usize);

impl Field for bool {
    fn write(&self, request: &mut Request) {
        request.flag(*self);
    }

    #[cfg(test)]
    fn java() -> JavaType {
        JavaType::built_in("boolean", "Boolean", "flag")
    }
}

impl Field for String {
    fn write(&self, request: &mut Request) {
        request.text(self);
    }

    #[cfg(test)]
    fn java() -> JavaType {
        JavaType::built_in("String", "String", "text")
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, request: &mut Request) {
        request.count(self.len());
        for item in self {
            item.write(request);
        }
    }

    #[cfg(test)]
    fn java() -> JavaType {
        T::java().list()
    }
}

/// The agent sees `None` as null.
impl<T: Field> Field for Option<T> {
    fn write(&self, request: &mut Request) {
        request.flag(self.is_some());
        if let Some(value) = self {
            value.write(request);
        }
    }

    #[cfg(test)]
    fn java() -> JavaType {
        T::java().nullable()
    }
}

/// A struct with public fields, and a Java record that reads it from a request.
macro_rules! message {
    (
        $(#[doc = $doc:literal])+
        $(#[derive($($derived:path),*)])?
        $visibility:vis struct $name:ident {
            $($(#[doc = $field_doc:literal])* $field:ident: $type:ty,)+
        }
    ) => {
        $(#[doc = $doc])+
        $(#[derive($($derived),*)])?
        $visibility struct $name {
            $($(#[doc = $field_doc])* pub $field: $type,)+
        }

        impl $crate::jvm::Field for $name {
            fn write(&self, request: &mut $crate::jvm::Request) {
                $($crate::jvm::Field::write(&self.$field, request);)+
            }

            #[cfg(test)]
            fn java() -> $crate::generated::JavaType {
                $crate::generated::JavaType::generated(stringify!($name), file!())
            }
        }

        #[test]
        #[expect(non_snake_case)]
        fn $name() {
            use $crate::generated::{Item, expect_record};
            let fields = [$((
                Item { name: stringify!($field), doc: &[$($field_doc),*] },
                <$type as $crate::jvm::Field>::java(),
            )),+];
            expect_record(&Item { name: stringify!($name), doc: &[$($doc),+] }, file!(), &fields);
        }
    };
}

/// An enum without data, and the same enum in Java. It crosses the connection as its number.
macro_rules! shared_enum {
    (
        $(#[doc = $doc:literal])+
        $visibility:vis enum $name:ident {
            $($(#[doc = $variant_doc:literal])* $variant:ident,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr)]
        $visibility enum $name {
            $($(#[doc = $variant_doc])* $variant,)+
        }

        impl $crate::jvm::Field for $name {
            fn write(&self, request: &mut $crate::jvm::Request) {
                $crate::jvm::Field::write(&(*self as u32), request);
            }

            #[cfg(test)]
            fn java() -> $crate::generated::JavaType {
                $crate::generated::JavaType::generated(stringify!($name), file!())
            }
        }

        #[test]
        #[expect(non_snake_case)]
        fn $name() {
            use $crate::generated::{Item, expect_enum};
            let variants = [$(Item { name: stringify!($variant), doc: &[$($variant_doc),*] }),+];
            expect_enum(&Item { name: stringify!($name), doc: &[$($doc),+] }, file!(), &variants);
        }
    };
}

/// Integer and string constants, and a Java class that has the same.
macro_rules! shared_constants {
    (
        $(#[doc = $doc:literal])+
        $visibility:vis struct $name:ident {
            $($(#[doc = $constant_doc:literal])* const $constant:ident: $type:ty = $value:expr;)+
        }
    ) => {
        $(#[doc = $doc])+
        $visibility enum $name {}

        #[allow(dead_code, reason = "the agent may be the only one to use a constant")]
        impl $name {
            $($(#[doc = $constant_doc])* pub const $constant: $type = $value;)+
        }

        #[test]
        #[expect(non_snake_case)]
        fn $name() {
            use $crate::generated::{Item, expect_constants};
            let constants = [$((
                Item { name: stringify!($constant), doc: &[$($constant_doc),*] },
                format!("{:?}", $name::$constant),
            )),+];
            let class = Item { name: stringify!($name), doc: &[$($doc),+] };
            expect_constants(&class, file!(), &constants);
        }
    };
}

pub(crate) use {message, shared_constants, shared_enum};

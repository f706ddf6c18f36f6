//! Tests of the repository itself. None starts a JVM.

mod script;

//! Reads checkouts of the Java+JML datasets: verified programs, and their mutants, which are copies
//! with one planted bug each. A checkout is never written to, since each run gets its own copy.

pub mod family;
pub mod options;
pub mod program;

//! The ways in which a worker can run the program. The search uses the first. The others confirm a
//! failure, or measure something.

use crate::input::Strings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The program with probes and checks.
    Checked,
    /// Like `Checked`, with no probes in dependencies.
    Unguided,
    /// Like `Checked`, and it records the values of the expressions in a failed clause.
    Explaining(Strings),
    /// Like `Explaining`, but not in the system class loader, through which the agent's class files
    /// can be found. A class loader of the program that defines every class file it finds would
    /// otherwise get a copy of the agent that is not set up.
    ExplainingApart(Strings),
    /// Like `Checked`, but the clauses that call the program's code count as holding.
    Muted(Strings),
    /// Like `Checked`, with a driver that records the calls that it makes. Its classes are in
    /// [`super::Executable::tapped_folder`].
    Tapped,
    /// Like `Checked`, and it makes each call a second time, with the mutant switched off.
    Mutating,
    /// Like `Checked`, and it records how the values that a run compares depend on the input.
    Recording,
    /// The program as javac compiles it, on Java's usual stack. It must be given only valid calls.
    Plain,
    /// The plain program on a stack as large as the checked program's. It reports each exception
    /// that leaves a call.
    PlainReporting(Strings),
    /// The plain program on a stack of 1 GiB, which tells deep recursion from endless recursion.
    Deep,
    /// The plain program, which waits for a debugger at this port.
    Debugged(u16),
    /// The plain program under JaCoCo.
    CountingBranches,
}

impl Variant {
    pub(super) fn is_checked(self) -> bool {
        matches!(self, Self::Tapped | Self::Muted(_) | Self::Recording)
            || self.searches()
            || self.explains()
    }

    pub(super) fn searches(self) -> bool {
        matches!(self, Self::Checked | Self::Unguided | Self::Mutating)
    }

    /// Whether it runs an older version beside the program. The others measure the program alone.
    pub(super) fn compares(self) -> bool {
        !matches!(self, Self::Tapped | Self::Recording | Self::Debugged(_) | Self::CountingBranches)
    }

    pub(super) fn explains(self) -> bool {
        matches!(self, Self::Explaining(_) | Self::ExplainingApart(_))
    }

    /// Whether its run decides if the checks themselves have caused a failure.
    pub(super) fn confirms(self) -> bool {
        matches!(self, Self::Muted(_) | Self::PlainReporting(_))
    }

    pub(super) fn interns_strings(self) -> bool {
        use Strings::Literals;
        use Variant::{Explaining, ExplainingApart, Muted, PlainReporting};
        matches!(
            self,
            Explaining(Literals)
                | ExplainingApart(Literals)
                | Muted(Literals)
                | PlainReporting(Literals)
        )
    }

    /// Whether one JVM runs many inputs, so that static state must be put back between them.
    pub(super) fn runs_many_inputs(self) -> bool {
        self.searches() || matches!(self, Self::CountingBranches | Self::Recording)
    }

    /// Whether the system class loader loads the program, as it does under plain Java. A failure
    /// must show in one of these variants, so that no finding comes from our own loader.
    pub(super) fn uses_system_loader(self) -> bool {
        matches!(
            self,
            Self::Explaining(_)
                | Self::PlainReporting(_)
                | Self::Plain
                | Self::Deep
                | Self::Debugged(_)
        )
    }

    /// Whether dependencies are instrumented. The search needs their probes, and a recorded path
    /// names them. The other two variants need only the change that lets a dependency's class
    /// loaders find the agent.
    pub(super) fn instruments_dependencies(self) -> bool {
        matches!(
            self,
            Self::Checked
                | Self::Mutating
                | Self::ExplainingApart(_)
                | Self::Muted(_)
                | Self::Recording
        )
    }

    /// Whether the JVM collects something over many batches, and so must not be replaced.
    pub(super) fn gathers(self) -> bool {
        matches!(self, Self::Tapped | Self::CountingBranches | Self::Debugged(_))
    }

    pub(super) fn stack_bytes(self) -> u32 {
        match self {
            Self::Plain => 1 << 20,
            Self::Deep => 1 << 30,
            // Deeper than Java's default, since probes and checks make stack frames larger.
            _ => 4 << 20,
        }
    }
}

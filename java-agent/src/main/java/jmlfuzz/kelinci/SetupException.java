package jmlfuzz.kelinci;

/** A wrong command or set-up: what happened, and what to do about it. */
public final class SetupException extends Exception {
    private static final long serialVersionUID = 1;

    public final String help;

    public SetupException(String cause, String help) {
        super(cause);
        this.help = help;
    }
}

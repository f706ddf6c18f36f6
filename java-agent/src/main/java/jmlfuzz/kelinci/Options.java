package jmlfuzz.kelinci;

import java.util.Arrays;

/** The server's command line: Kelinci's flags, and {@code -b} for the address to bind. */
final class Options {
    private static final String USAGE =
            "the arguments are [-p PORT] [-v 0..3] [-t MILLISECONDS] [-b ADDRESS] Main ARGS,"
                    + " with @@ among the ARGS";

    int port = 7007;
    int verbosity = 2;
    long timeoutMillis = 300_000;

    /** Null for loopback. */
    String address;

    final String mainClass;
    final String[] arguments;

    Options(String[] args) throws SetupException {
        int next = 0;
        for (; next < args.length && args[next].startsWith("-"); next += 2) {
            if (next + 1 == args.length) {
                throw new SetupException(args[next] + " has no value", USAGE);
            }
            set(args[next], args[next + 1]);
        }
        if (next == args.length) {
            throw new SetupException("no main class is named", USAGE);
        }
        mainClass = args[next];
        arguments = Arrays.copyOfRange(args, next + 1, args.length);
        if (!Arrays.asList(arguments).contains(Driver.INPUT_MARK)) {
            throw new SetupException(
                    "no argument of " + mainClass + " is @@, so it would get no input", USAGE);
        }
    }

    private void set(String flag, String value) throws SetupException {
        switch (flag) {
            case "-p":
            case "-port":
                port = (int) number(flag, value, 0, 65_535);
                break;
            case "-v":
            case "-verbosity":
                verbosity = (int) number(flag, value, Integer.MIN_VALUE, Integer.MAX_VALUE);
                break;
            case "-t":
            case "-timeout":
                timeoutMillis = number(flag, value, 1, Long.MAX_VALUE);
                break;
            case "-b":
            case "-bind":
                address = value;
                break;
            default:
                throw new SetupException("there is no flag " + flag, USAGE);
        }
    }

    private static long number(String flag, String value, long least, long most)
            throws SetupException {
        long number;
        try {
            number = Long.parseLong(value);
        } catch (NumberFormatException malformed) {
            throw new SetupException(flag + " takes a whole number, not " + value, USAGE);
        }
        if (number < least || number > most) {
            throw new SetupException(
                    flag + " cannot be " + value, "give a number from " + least + " to " + most);
        }
        return number;
    }
}

package jmlfuzz.kelinci;

/** Starts a server that speaks Kelinci's protocol. */
public final class ServerMain {
    private static final int SETUP_STATUS = 2;

    private ServerMain() {}

    public static void main(String[] args) {
        try {
            Options options = new Options(args);
            Driver driver = new Driver(options.mainClass, options.arguments);
            Log log = new Log(options.verbosity);
            Runner runner = new Runner(driver, options.timeoutMillis, log);
            new Listener(runner, log).listen(options.address, options.port);
        } catch (SetupException wrong) {
            Log.error(wrong);
            System.exit(SETUP_STATUS);
        }
    }
}

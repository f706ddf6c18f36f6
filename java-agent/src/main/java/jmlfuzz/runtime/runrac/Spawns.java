package jmlfuzz.runtime.runrac;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import jmlfuzz.guard.Guard;

/**
 * Replaces the program's calls that start a process. A {@code runrac} command is answered by {@link
 * Runrac}, and any other is passed on to the JDK.
 */
public final class Spawns {
    private Spawns() {}

    public static Process start(ProcessBuilder builder) throws IOException {
        Process answer = answer(builder.command());
        return answer == null ? builder.start() : answer;
    }

    public static Process exec(Runtime runtime, String command) throws IOException {
        return exec(runtime, command, null, null);
    }

    public static Process exec(Runtime runtime, String command, String[] environment)
            throws IOException {
        return exec(runtime, command, environment, null);
    }

    public static Process exec(Runtime runtime, String command, String[] environment, File folder)
            throws IOException {
        return exec(runtime, command.strip().split("[ \t\n\r\f]+"), environment, folder);
    }

    public static Process exec(Runtime runtime, String[] command) throws IOException {
        return exec(runtime, command, null, null);
    }

    public static Process exec(Runtime runtime, String[] command, String[] environment)
            throws IOException {
        return exec(runtime, command, environment, null);
    }

    public static Process exec(Runtime runtime, String[] command, String[] environment, File folder)
            throws IOException {
        Process answer = answer(List.of(command));
        return answer == null ? runtime.exec(command, environment, folder) : answer;
    }

    /** The finished process for a {@code runrac} command. Null if the JDK is to get the command. */
    private static Process answer(List<String> command) throws IOException {
        List<String> words = ShellWords.afterRunrac(command);
        // Only a driver gets an answer. In a generated call, the guard refuses runrac as it does
        // any process.
        if (words == null || Guard.isOverGeneratedCalls()) {
            return null;
        } else if (!Runrac.IS_PRESENT || words.isEmpty()) {
            throw new IOException("runrac needs a class, and a project with a jml folder");
        }
        String[] arguments = words.subList(1, words.size()).toArray(new String[0]);
        return new Finished(Runrac.admits(words.get(0), arguments) ? 0 : 1);
    }

    /** A process that has already ended, and has printed nothing. */
    private static final class Finished extends Process {
        private final int status;

        Finished(int status) {
            this.status = status;
        }

        @Override
        public OutputStream getOutputStream() {
            return OutputStream.nullOutputStream();
        }

        @Override
        public InputStream getInputStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public InputStream getErrorStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public int waitFor() {
            return status;
        }

        @Override
        public int exitValue() {
            return status;
        }

        @Override
        public void destroy() {}
    }
}

package jmlfuzz.runtime.runrac;

import java.util.ArrayList;
import java.util.List;

/** Extracts the arguments of {@code runrac} from a driver's command, without running a shell. */
final class ShellWords {
    private ShellWords() {}

    /** The class and its arguments. Null if the command does not run {@code runrac}. */
    static List<String> afterRunrac(List<String> command) {
        boolean viaShell = command.size() >= 3 && command.get(1).equals("-c");
        List<String> words = viaShell ? split(command.get(2)) : command;
        for (int i = 0; i < words.size(); i++) {
            String program = words.get(i).substring(words.get(i).lastIndexOf('/') + 1);
            if (program.equals("runrac") || program.equals("runrac.sh")) {
                return words.subList(i + 1, words.size());
            }
        }
        return null;
    }

    /**
     * Splits at blanks that no backslash escapes. Quotes and a shell's other special characters may
     * be fuzzed text, and stay as they are.
     */
    static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '\\' && !escaped && i + 1 < line.length()) {
                escaped = true;
            } else if (escaped || (c != ' ' && c != '\t' && c != '\n')) {
                word.append(c);
                escaped = false;
            } else if (word.length() > 0) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        if (word.length() > 0) {
            words.add(word.toString());
        }
        return words;
    }
}

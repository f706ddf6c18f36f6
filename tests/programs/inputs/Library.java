import java.io.*;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.*;
import java.util.*;

public class Library {
    static int second(Stack<String> stack) {
        return stack.isEmpty() || stack.pop().isEmpty() ? 0 : stack.peek().length(); // finds exception
    }

    static Number top(Stack<? extends Number> stack) {
        return stack.peek(); // finds exception
    }

    static long sum(OptionalInt first, OptionalLong second, OptionalDouble third) {
        return first.isPresent() && second.isPresent() ? (long) third.getAsDouble() : 0; // finds exception
    }

    static int lower(Locale locale) {
        return 1 / ("I".toLowerCase(locale).indexOf('i') + 1); // finds exception
    }

    static int width(Charset charset) {
        return 1 / (4 - "a".getBytes(charset).length); // finds exception
    }

    static int flags(BitSet bits) {
        return bits.get(0) ? 1 / 0 : 0; // finds exception
    }

    static int scan(Scanner scanner) {
        return scanner.nextInt(); // finds exception
    }

    static long age(Date date, Clock clock, MonthDay day, OffsetTime time) {
        return 1 / date.getTime(); // finds exception
    }

    static void copy(BufferedInputStream in, DataOutputStream out) throws IOException {
        out.writeInt(1 / (in.read() + 1)); // finds exception
    }

    static void print(PrintStream stream, PrintWriter writer, BufferedWriter buffered) {
        stream.printf("%d"); // finds exception
    }

    static RuntimeException unchecked(Throwable cause) {
        return (RuntimeException) cause; // finds exception
    }

    static int price(BigDecimal amount) {
        return amount.compareTo(new BigDecimal("12345.67")) == 0 ? 1 / 0 : 0; // finds exception
    }
}

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.driver.FuzzedDataProviderImpl;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Random;
import jmlfuzz.runtime.provider.Provider;

/** Makes the same random calls of jmlfuzz's provider and of Jazzer's, on the same random bytes. */
public class SameValues {
    static final Random RANDOM = new Random(1);

    /** These start, continue or end a character or a text, or pick a special number. */
    static final int[] TELLING = {0, 1, 4, 10, 11, 0x5c, 0x5c, 0xdc, 0x80, 0xa0, 0xb0, 0xbf, 0xc0, 0xc1, 0xe0, 0xed, 0xed, 0xf0, 0xfd, 0xff};

    static final class Ours extends Provider implements FuzzedDataProvider {
        Ours(byte[] bytes) {
            super(bytes);
        }
    }

    public static void main(String[] unused) throws Exception {
        Method[] methods = Arrays.stream(FuzzedDataProvider.class.getMethods())
                .filter(method -> !method.isDefault())
                .sorted(Comparator.comparing(Method::toString))
                .toArray(Method[]::new);
        int calls = 0;
        for (int input = 0; input < 40_000; input++) {
            byte[] bytes = new byte[RANDOM.nextInt(60)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (RANDOM.nextBoolean() ? RANDOM.nextInt() : TELLING[RANDOM.nextInt(TELLING.length)]);
            }
            Provider.isRecording = input % 2 == 0;
            try (FuzzedDataProviderImpl theirs = FuzzedDataProviderImpl.withJavaData(bytes)) {
                Ours ours = new Ours(bytes);
                for (int left = 8; left > 0; left--, calls++) {
                    Method method = methods[RANDOM.nextInt(methods.length)];
                    Object[] arguments = Arrays.stream(method.getParameterTypes())
                            .map(type -> method.getParameterCount() == 1 ? (Object) (RANDOM.nextInt(9) - 1) : bound(type))
                            .toArray();
                    String wanted = call(theirs, method, arguments);
                    String given = call(ours, method, arguments);
                    if (!wanted.equals(given)) {
                        throw new AssertionError(HexFormat.of().formatHex(bytes) + " " + method.getName()
                                + Arrays.toString(arguments) + ": " + given + " instead of " + wanted);
                    }
                }
            }
        }
        System.out.println(calls + " calls of " + methods.length + " methods agree");
    }

    static Object bound(Class<?> type) {
        long bits = RANDOM.nextLong() >> RANDOM.nextInt(64);
        double[] floating = {bits, bits / 1e9, Double.longBitsToDouble(RANDOM.nextLong()), Float.MAX_VALUE * Math.signum(bits), Double.MAX_VALUE * Math.signum(bits)};
        return switch (type.getName()) {
            case "byte" -> (Object) (byte) bits;
            case "short" -> (Object) (short) bits;
            case "char" -> (Object) (char) bits;
            case "int" -> (Object) (int) bits;
            case "long" -> (Object) bits;
            case "float" -> (Object) (float) floating[RANDOM.nextInt(floating.length)];
            default -> (Object) floating[RANDOM.nextInt(floating.length)];
        };
    }

    static String call(FuzzedDataProvider provider, Method method, Object[] arguments) throws Exception {
        Object value;
        try {
            value = method.invoke(provider, arguments);
        } catch (InvocationTargetException refused) {
            value = refused.getCause().getClass();
        }
        Object shown = value instanceof String text ? text.chars().toArray() : value;
        return Arrays.deepToString(new Object[] {shown, provider.remainingBytes()});
    }
}

import edu.berkeley.cs.jqf.fuzz.ei.ZestGuidance;
import edu.berkeley.cs.jqf.fuzz.junit.GuidedFuzzing;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.junit.runner.Result;

/**
 * Runs Zest: HARNESS SECONDS SEED OUTPUT [SEED_FILE...]. Zest's own driver takes no time or seed.
 */
public final class ZestMain {
    /** The exit status after a finding, which is the same as Jazzer's. */
    private static final int FOUND = 77;

    private ZestMain() {}

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        File[] seeds = new File[args.length - 4];
        for (int i = 0; i < seeds.length; i++) {
            seeds[i] = new File(args[4 + i]);
        }
        Duration time = Duration.ofSeconds(Long.parseLong(args[1]));
        Random random = new Random(Long.parseLong(args[2]));
        ZestGuidance guidance =
                new ZestGuidance(args[0], time, null, new File(args[3]), seeds, random);
        Result result = GuidedFuzzing.run(args[0], "zest", guidance, null);
        Tally.print();
        result.getFailures().forEach(failure -> System.out.println(failure.getTrace()));
        System.exit(result.wasSuccessful() ? 0 : FOUND);
    }
}

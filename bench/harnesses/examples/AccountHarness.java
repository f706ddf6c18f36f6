import edu.berkeley.cs.jqf.fuzz.Fuzz;
import java.lang.invoke.VarHandle;

/** The contract of {@code Account}. */
public final class AccountHarness extends Harness {
    private static final VarHandle BALANCE = intField(Account.class, "balance");

    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.nextInt(), bytes.lastInts()));
    }

    @Fuzz
    public void zest(int openingBalance, int[] amounts) {
        admit(check(openingBalance, amounts));
    }

    private static boolean check(int openingBalance, int[] amounts) {
        if (!(openingBalance >= 0)) {
            return false;
        }
        Tally.countCalls(1);
        Account account = new Account(openingBalance);
        ensure(balance(account) == openingBalance);
        for (int amount : amounts) {
            int before = balance(account);
            if (amount > 0 || amount > before) {
                Tally.countCalls(1);
                withdraw(account, amount, before);
            }
        }
        return true;
    }

    private static void withdraw(Account account, int amount, int before) {
        try {
            account.withdraw(amount);
        } catch (IllegalStateException refused) {
            ensure(amount > before && balance(account) == before);
            return;
        }
        ensure(amount <= before && balance(account) == before - amount);
    }

    private static int balance(Account account) {
        return (int) BALANCE.get(account);
    }
}

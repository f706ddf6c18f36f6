/** The contract of {@code Inventory}. A run makes as many calls as its bytes last for. */
public final class InventoryHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Inventory inventory = new Inventory();
        boolean isValid = false;
        while (bytes.hasMore()) {
            if (call(inventory, bytes)) {
                isValid = true;
                Tally.countCalls(1);
            }
        }
        Tally.count(isValid);
    }

    private static boolean call(Inventory inventory, Bytes bytes) {
        int method = bytes.nextByte() % 3;
        int article = bytes.nextInt();
        if (method == 0) {
            ensure(inventory.count(article) >= 0);
            return true;
        }
        int amount = bytes.nextInt();
        if (!(amount > 0)) {
            return false;
        }
        long before = inventory.count(article);
        if (method == 1) {
            inventory.add(article, amount);
            ensure(inventory.count(article) == before + amount);
        } else {
            boolean isRemoved = inventory.remove(article, amount);
            ensure(isRemoved == before >= amount);
            ensure(inventory.count(article) == before - (isRemoved ? amount : 0));
        }
        return true;
    }
}

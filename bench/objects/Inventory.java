import java.util.HashMap;
import java.util.Map;

/** How many of each article are in stock. Most of its work is the JDK's. */
public class Inventory {
    private final Map<Integer, Long> stock = new HashMap<>();

    //@ ensures \result >= 0;
    public /*@ pure @*/ long count(int article) {
        return stock.getOrDefault(article, 0L);
    }

    //@ requires amount > 0;
    //@ ensures count(article) == \old(count(article)) + amount;
    public void add(int article, int amount) {
        stock.merge(article, (long) amount, Long::sum);
    }

    //@ requires amount > 0;
    //@ ensures \result <==> \old(count(article)) >= amount;
    //@ ensures count(article) == \old(count(article)) - (\result ? amount : 0);
    public boolean remove(int article, int amount) {
        long left = count(article) - amount;
        if (left == 0) {
            stock.remove(article);
        } else if (left > 0) {
            stock.put(article, left);
        }
        return left >= 0;
    }
}

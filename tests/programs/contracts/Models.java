public class Models {
    static class Account {
        private int cents;

        //@ ghost int deposits = 0;
        //@ static ghost int opened = 0;
        //@ ghost boolean[] marks = new boolean[2];
        //@ model int euros;
        //@ represents euros = cents / 100;
        //@ model \bigint squared;
        //@ represents squared = cents * cents;
        //@ invariant squared >= 0;
        //@ invariant deposits <= cents;

        //@ ensures opened == \old(opened) + 1;
        Account() {
            //@ set opened = opened + 1;
        }

        //@ requires 0 < amount < 1000 && cents < 100000;
        //@ assignable cents, deposits, marks[0];
        //@ ensures deposits == \old(deposits) + 1 && marks[0];
        //@ ensures euros == \old(euros) + amount / 100; // finds postcondition
        void deposit(int amount) {
            cents += amount;
            //@ set deposits += 1;
            //@ set marks[0] = true;
        }

        //@ requires deposits > 0;
        //@ assignable cents; // finds frame
        void forget() {
            //@ set deposits = 0;
        }
    }

    //@ static pure model \bigint factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }

    /*@ ensures \result == (n % 2 == 0);
      @ static function model boolean isEven(int n); @*/

    /*@ static pure model int digits(int n) {
      @     if (n < 10) { return 1; }
      @     assert false; // notes unchecked
      @     return 1 + digits(n / 10);
      @ }
      @*/

    //@ requires 0 <= n <= 13;
    //@ ensures \result == factorial(n); // finds postcondition
    static int product(int n) {
        return n == 0 ? 1 : n * product(n - 1);
    }

    //@ requires n >= 0;
    //@ ensures \result == digits(n) && (isEven(n) || isEven(n - 1));
    static int length(int n) {
        return Integer.toString(n).length();
    }

    //@ requires \nonnullelements(names);
    //@ ensures \result == (\let int count = names.length; count + count);
    static int twice(/*@ nullable @*/ String[] names) {
        int length = 0;
        for (String name : names) {
            length += name.isEmpty() ? 2 : 2;
        }
        return length;
    }

    static /*@ code_safe_math @*/ int middle(int low, int high) {
        return (low + high) / 2; // finds overflow
    }

    static /*@ code_safe_math @*/ long widened(int low, int high) {
        return ((long) low + high) / 2;
    }

    static int wraps(int low, int high) {
        return low + high;
    }
}

public class Account {
    private /*@ spec_public @*/ int balance;

    //@ requires openingBalance >= 0;
    //@ ensures balance == openingBalance;
    public Account(int openingBalance) {
        balance = openingBalance;
    }

    /** Takes the amount out of the account, or refuses and leaves the account as it was. */
    /*@ public normal_behavior
      @     requires 0 < amount <= balance;
      @     ensures balance == \old(balance) - amount;
      @ also
      @ public exceptional_behavior
      @     requires amount > balance;
      @     signals_only IllegalStateException;
      @     signals (IllegalStateException e) balance == \old(balance);
      @*/
    public void withdraw(int amount) {
        if (amount > balance) {
            throw new IllegalStateException("insufficient funds");
        }
        balance -= amount;
    }
}

/** Has more branches than the tests of its caller should go into. */
class Tariff {
    static int of(int zone) {
        switch (zone) {
            case 1: return 10;
            case 2: return 25;
            case 3: return 35;
            case 4: return 50;
            case 5: return 65;
            default: return 99;
        }
    }
}

/**
 * Each phase takes a branch of price that no earlier one took, and so costs it its code. The first argument is the
 * number of phases. The twin, which has a second argument, warms up with all of them mixed.
 */
public class Phases {
    static int price(int kind) {
        if (kind == 1) return 11;
        if (kind == 2) return 23;
        if (kind == 3) return 37;
        if (kind == 4) return 41;
        if (kind == 5) return 53;
        if (kind == 6) return 67;
        if (kind == 7) return 71;
        return kind;
    }

    public static void main(String[] args) {
        int phases = Integer.parseInt(args[0]), sum = 0;
        if (args.length > 1) {
            for (int i = 0; i < 20_000; i++) sum += price(i % 8);
        }
        for (int kind = 0; kind <= phases; kind++) {
            for (int i = 0; i < 50; i++) sum += price(kind);
            for (int i = 0; i < 7_000; i++) sum += price(0);
        }
        System.out.println(sum);
    }
}

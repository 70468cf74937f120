/** A method is hot before and after a pause of over a second. The argument says which, and flags keep it from C2. */
public class Unoptimized {
    static final int[] PAIR = new int[2];
    static int sum;

    static int churn(int x) {
        for (int i = 0; i < 20; i++) x = x * 31 + (x >>> 3) + x / (i | 1);
        return x;
    }

    static int slow(int x) { return x * 31 + 7; }

    public static void main(String[] args) throws Exception {
        String what = args.length > 0 ? args[0] : "";
        Runnable work = switch (what) {
            case "knot" -> () -> { for (int i = 0; i < 2_000; i++) sum += Knot.knot(PAIR); };
            case "huge" -> () -> { for (int i = 0; i < 500; i++) sum += Huge.settle(i); };
            default -> () -> { for (int i = 0; i < 2_000; i++) sum += churn(i); };
        };
        // With RepeatCompilation, this keeps C2 busy for good.
        if (what.equals("queue")) Ration.spend(50, () -> { for (int i = 0; i < 20_000; i++) sum += slow(i); });
        Ration.spend(100, work);
        Thread.sleep(1_050);
        Ration.spend(250, work);
    }
}

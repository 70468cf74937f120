/** A method is hot before and after a pause of over a second. The argument says which, and flags keep it from C2. */
public class Unoptimized {
    static int churn(int x) {
        for (int i = 0; i < 20; i++) x = x * 31 + (x >>> 3) + x / (i | 1);
        return x;
    }

    static int slow(int x) { return x * 31 + 7; }

    static int step(String what, int x) {
        return switch (what) {
            case "knot" -> Knot.knot(PAIR);
            case "huge" -> Huge.settle(x);
            default -> churn(x);
        };
    }

    static final int[] PAIR = new int[2];

    public static void main(String[] args) throws InterruptedException {
        String what = args.length > 0 ? args[0] : "";
        // With RepeatCompilation, this keeps C2 busy for good.
        if (what.equals("queue")) Ration.spend(50, () -> { for (int i = 0; i < 1_000; i++) Ration.sink += slow(i); });
        Runnable work = () -> { for (int i = 0; i < 2_000; i++) Ration.sink += step(what, i); };
        Ration.spend(100, work);
        Thread.sleep(1_050);
        Ration.spend(250, work);
    }
}

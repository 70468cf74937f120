/** Some methods are hot before and after a pause of over a second. The arguments say which, and flags keep them from C2. */
public class Unoptimized {
    static final int[] PAIR = new int[2];
    static int sum, phase;

    static int churn(int x) {
        for (int i = 0; i < 20; i++) x = x * 31 + (x >>> 3) + x / (i | 1);
        return x;
    }

    /** It has a branch to profile, and no loop, whose OSR would take it past tier 2 whatever C2's queue. */
    static int divide(int x) {
        int by = x > 1_000 ? 3 : x | 1;
        x = x * 1_031 / by; x = x * 1_033 / by; x = x * 1_039 / by; x = x * 1_049 / by; x = x * 1_051 / by;
        x = x * 1_061 / by; x = x * 1_063 / by; x = x * 1_069 / by; x = x * 1_087 / by; x = x * 1_091 / by;
        return x;
    }

    /** Without preallocated exceptions or OSR, each null leaves the loop to the interpreter. */
    static int stumble(String text, int x) {
        try {
            return text.length();
        } catch (NullPointerException e) {
            for (int i = 0; i < 3_000; i++) x = x * 31 + (x >>> 3);
            return x;
        }
    }

    /** Each new kind costs it its code. */
    static int fickle(int kind, int x) {
        for (int i = 0; i < 4_000; i++) x = x * 31 + (x >>> 3) + x / (i | 1);
        if (kind == 1) return x + 11;
        if (kind == 2) return x + 23;
        if (kind == 3) return x + 37;
        if (kind == 4) return x + 41;
        if (kind == 5) return x + 53;
        if (kind == 6) return x + 67;
        return x;
    }

    static void phases(int last) {
        for (; phase <= last; phase++) for (int i = 0; i < 1_300; i++) sum += fickle(phase, i);
    }

    /** With RepeatCompilation, slow keeps C2 busy for good. The other threads' CPU time shows that C2 has got to it. */
    static void backlog() throws Exception {
        for (long before = Ration.ofOtherThreads(); Ration.ofOtherThreads() < before + 400; Thread.sleep(10)) {
            for (int i = 0; i < 10_000; i++) sum += Backlog.slow(i);
        }
        Backlog.crowd();
    }

    static void work(String what, boolean warm) throws Exception {
        int millis = warm ? 200 : 60;
        switch (what) {
            case "churn" -> Ration.spend(millis, () -> { for (int i = 0; i < 2_000; i++) sum += churn(i); });
            case "divide" -> Ration.spend(2 * millis, () -> { for (int i = 0; i < 2_000; i++) sum += divide(sum + i); });
            case "knot" -> Ration.spend(millis, () -> { for (int i = 0; i < 2_000; i++) sum += Knot.knot(PAIR); });
            case "huge" -> Ration.spend(millis, () -> { for (int i = 0; i < 500; i++) sum += Huge.settle(i); });
            case "stumble" -> {
                if (!warm) for (int i = 0; i < 20_000; i++) sum += stumble(i % 50 == 0 ? null : "x", i);
                Ration.spend(millis, () -> { for (int i = 0; i < 50; i++) sum += stumble(null, i); });
            }
            case "fickle" -> phases(warm ? 6 : 0);
            // A last compilation marks in the log how long other tasks have waited.
            case "mark" -> { if (warm) Ration.spend(20, () -> { for (int i = 0; i < 2_000; i++) sum += churn(i); }); Thread.sleep(100); }
            case "backlog" -> { if (!warm) backlog(); }
        }
    }

    public static void main(String[] args) throws Exception {
        for (String what : args) work(what, false);
        Thread.sleep(1_050);
        for (String what : args) work(what, true);
    }
}

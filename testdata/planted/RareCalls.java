/**
 * Three calls that are not inlined have most of the time below them, and cost nothing: they are made seldom, and do
 * much. Two others have less time, and are made very often. The warm-up gives the first three the higher counts.
 */
public class RareCalls {
    interface Job { int run(int n); }

    static final class LoopA implements Job { public int run(int n) { int x = 1; while (n-- > 0) x = x * 31 + (x >>> 3); return x; } }
    static final class LoopB implements Job { public int run(int n) { int x = 2; while (n-- > 0) x = x * 33 + (x >>> 4); return x; } }
    static final class LoopC implements Job { public int run(int n) { int x = 3; while (n-- > 0) x = x * 35 + (x >>> 5); return x; } }

    static final class DeepA implements Job { public int run(int n) { return grind(n) + 1; } }
    static final class DeepB implements Job { public int run(int n) { return grind(n) + 2; } }
    static final class DeepC implements Job { public int run(int n) { return grind(n) + 3; } }

    static final class TinyA implements Job { public int run(int n) { return stir(stir(n + 1)); } }
    static final class TinyB implements Job { public int run(int n) { return stir(stir(n + 2)); } }
    static final class TinyC implements Job { public int run(int n) { return stir(stir(n + 3)); } }

    static final Job[] LOOPS = {new LoopA(), new LoopB(), new LoopC()}, DEEP = {new DeepA(), new DeepB(), new DeepC()},
        TINY = {new TinyA(), new TinyB(), new TinyC()};

    static int stir(int x) { x = x * 201 + (x >>> 7); x = x * 203 + (x >>> 8); return x * 205 + (x >>> 9); }

    static int grind(int n) { int x = n; while (n-- > 0) x = x * 37 + (x >>> 6); return x; }

    static int bulk(int n) {
        int x = n;
        while (n-- > 0) {
            x = x * 1001 + (x >>> 7); x = x * 1003 + (x >>> 8); x = x * 1005 + (x >>> 9);
            x = x * 1007 + (x >>> 7); x = x * 1009 + (x >>> 8); x = x * 1011 + (x >>> 9);
            x = x * 1013 + (x >>> 7); x = x * 1015 + (x >>> 8); x = x * 1017 + (x >>> 9);
            x = x * 1019 + (x >>> 7); x = x * 1021 + (x >>> 8); x = x * 1023 + (x >>> 9);
            x = x * 1025 + (x >>> 7); x = x * 1027 + (x >>> 8); x = x * 1029 + (x >>> 9);
            x = x * 1031 + (x >>> 7); x = x * 1033 + (x >>> 8); x = x * 1035 + (x >>> 9);
            x = x * 1037 + (x >>> 7); x = x * 1039 + (x >>> 8); x = x * 1041 + (x >>> 9);
            x = x * 1043 + (x >>> 7); x = x * 1045 + (x >>> 8); x = x * 1047 + (x >>> 9);
            x = x * 1049 + (x >>> 7); x = x * 1051 + (x >>> 8); x = x * 1053 + (x >>> 9);
            x = x * 1055 + (x >>> 7); x = x * 1057 + (x >>> 8); x = x * 1059 + (x >>> 9);
            x = x * 1061 + (x >>> 7); x = x * 1063 + (x >>> 8); x = x * 1065 + (x >>> 9);
        }
        return x;
    }

    /** Over MaxInlineSize, which holds for a call that C2 takes for rare. */
    static int medium(int x) {
        x = x * 1001 + (x >>> 7); x = x * 1003 + (x >>> 8); x = x * 1005 + (x >>> 9);
        x = x * 1007 + (x >>> 7); x = x * 1009 + (x >>> 8); x = x * 1011 + (x >>> 9);
        x = x * 1013 + (x >>> 7); x = x * 1015 + (x >>> 8); x = x * 1017 + (x >>> 9);
        return x;
    }

    static int looping(int i, int n) { return LOOPS[i % 3].run(n); }
    static int deep(int i, int n) { return DEEP[i % 3].run(n); }
    static int big(int n) { return bulk(n) + 1; }
    static int frequent(int i, int x) { return TINY[i % 3].run(x); }
    static int late(boolean often, int x) { return often ? medium(x) : x + 1; }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += medium(i);
        for (int i = 0; i < 30_000; i++) sum += looping(i, 2) + deep(i, 2) + big(2) + frequent(i, i) + late(i % 500 == 0, i);
        Ration.sink = sum;
        for (int round = 0; round < 3; round++) {
            int i = round;
            Ration.spend(70, () -> Ration.sink += looping(i, 100_000));
            Ration.spend(70, () -> Ration.sink += deep(i, 100_000));
            Ration.spend(70, () -> Ration.sink += big(3_000));
            Ration.spend(50, () -> { int x = 0; for (int n = 0; n < 10_000; n++) x = frequent(n, x); Ration.sink += x; });
            Ration.spend(50, () -> { int x = 0; for (int n = 0; n < 10_000; n++) x = late(true, x + n); Ration.sink += x; });
        }
    }
}

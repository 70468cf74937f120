/**
 * Each Box is allocated only because classify is too big to be inlined. The twin's boxes go to the same method, or to
 * one as big, and escape anyway: the caller stores them, its handler or the callee does, the call gets another box, or
 * either of two.
 */
public class Boxes {
    static final class Box {
        final int low;
        final long high;
        Box(int low, long high) { this.low = low; this.high = high; }
        static Box of(int low) { return new Box(low, low + 5L); }
    }

    static final Box FIXED = new Box(1, 2);
    static final java.util.function.ToIntFunction<Box> RATE = box -> classify(3, box, box.low > 100 ? 1 : 2);
    static Box kept;

    static int classify(long scale, Box box, int offset) {
        int x = (int) (box.high * scale) - box.low + offset;
        if (x != Integer.MIN_VALUE) return x;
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
        return x;
    }

    static int keep(Box box) {
        kept = box;
        int x = box.low;
        if (x >= 0) return x;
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
        return x;
    }

    static int span(int low) {
        Box box = Box.of(low);
        return RATE.applyAsInt(box);
    }

    static int stored(int low) { Box box = new Box(low, 9); kept = box; return classify(3, box, 1); }
    static int handedOver(int low) { return keep(new Box(low, 9)); }
    static int other(int low) { kept = new Box(low, 9); return classify(3, FIXED, 1); }
    static int either(int low) { return classify(3, (low & 1) == 0 ? new Box(low, 9) : FIXED, 1); }

    static int handled(int low) {
        Box box = new Box(low, 9);
        try {
            return classify(3, box, 1) / (low + 1);
        } catch (ArithmeticException e) {
            kept = box;
            return 0;
        }
    }

    public static void main(String[] args) {
        Runnable work = args.length == 0
            ? () -> { for (int i = 0; i < 10_000; i++) Ration.sink += span(i); }
            : () -> { for (int i = 0; i < 10_000; i++) Ration.sink += stored(i) + handedOver(i) + other(i) + either(i) + handled(i); };
        for (int i = 0; i < 10; i++) work.run();
        Ration.spend(300, work);
    }
}

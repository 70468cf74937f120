/** Each allocation is one that some flag takes out of the code without eliminating it, except that of pair. */
public class Folded {
    static final boolean ON = Boolean.getBoolean("on");
    static final int KEY = ON ? 1 : 0;
    static Object kept;

    static class Pair {
        int a;

        Pair(int a) { this.a = a; }
    }

    static int object(int x) {
        if (ON) return new Pair(x).a;
        kept = new Pair(x);
        return x;
    }

    static int array(int x) { return ON ? new int[] {x, 1}[0] : x; }

    static int chosen(int x) {
        switch (KEY) {
            case 1: return new int[] {x, 1}[0];
            default: return x;
        }
    }

    static int box(int x) { Integer box = x + 1000; return box + 1; }

    static int text(int x) { kept = new StringBuilder().append("x").append(x).toString(); return x; }

    static int pair(int x) {
        int[] pair = {x, 1};
        if (x < 0) kept = pair;
        return pair[0];
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += object(i) + array(i) + chosen(i) + box(i) + text(i) + pair(i);
        System.out.println(sum);
    }
}

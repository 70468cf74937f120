/** Provokes trouble that healthy programs don't have. The argument picks which. */
public class Strain {
    static class Valve { int flow() { return 1; } }
    static class Leaky extends Valve { @Override int flow() { return 2; } }

    static int a(Valve v) { return v.flow() + 1; }
    static int b(Valve v) { return v.flow() + 2; }
    static int c(Valve v) { return v.flow() + 3; }
    static int d(Valve v) { return v.flow() + 4; }
    static int e(Valve v) { return v.flow() + 5; }
    static int f(Valve v) { return v.flow() + 6; }
    static int g(Valve v) { return v.flow() + 7; }
    static int h(Valve v) { return v.flow() + 8; }
    static int i(Valve v) { return v.flow() + 9; }
    static int j(Valve v) { return v.flow() + 10; }
    static int k(Valve v) { return v.flow() + 11; }
    static int l(Valve v) { return v.flow() + 12; }

    /** Twelve methods count on Valve.flow having no override, until Leaky is loaded. */
    static int override() throws Exception {
        int sum = 0;
        Valve v = new Valve();
        for (int n = 0; n < 20_000; n++) {
            sum += a(v) + b(v) + c(v) + d(v) + e(v) + f(v) + g(v) + h(v) + i(v) + j(v) + k(v) + l(v);
        }
        return sum + Class.forName("Strain$Leaky").getName().length();
    }

    /** Too much for C2 under a low MaxNodeLimit. */
    static int knot(int[] x) {
        int sum = 0;
        for (int p : x) for (int q : x) for (int r : x) sum += p / (q | 1) + r % (p | 1) + x[r & 1] / (x[q & 1] | 1);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("override")) {
            override();
        } else {
            for (int n = 0; n < 20_000; n++) knot(new int[2]);
        }
    }
}

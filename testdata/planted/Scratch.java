/** Escape analysis removes an object and its lock from sum, unless it runs out of time. */
public class Scratch {
    static class Pair {
        final int a, b;

        Pair(int a, int b) { this.a = a; this.b = b; }
    }

    static int sum(int x) {
        Pair p = new Pair(x, x + 1);
        synchronized (p) { return p.a + p.b; }
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += sum(i);
        System.out.println(total);
    }
}

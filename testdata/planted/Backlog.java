import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Twelve methods get hot after C2 has started on slow. If RepeatCompilation keeps it there, they wait until the end.
 * Run with PrintCompilation, and the JVM's output in jit.log.
 */
public class Backlog {
    static int slow(int x) { return x * 31 + 7; }

    static int a(int x) { return x * x + 1; }
    static int b(int x) { return x * x + 2; }
    static int c(int x) { return x * x + 3; }
    static int d(int x) { return x * x + 4; }
    static int e(int x) { return x * x + 5; }
    static int f(int x) { return x * x + 6; }
    static int g(int x) { return x * x + 7; }
    static int h(int x) { return x * x + 8; }
    static int i(int x) { return x * x + 9; }
    static int j(int x) { return x * x + 10; }
    static int k(int x) { return x * x + 11; }
    static int l(int x) { return x * x + 12; }
    static int last(int x) { return x * x + 13; }

    static int call(int which, int x) {
        return switch (which) {
            case 0 -> a(x); case 1 -> b(x); case 2 -> c(x); case 3 -> d(x); case 4 -> e(x); case 5 -> f(x);
            case 6 -> g(x); case 7 -> h(x); case 8 -> i(x); case 9 -> j(x); case 10 -> k(x); default -> l(x);
        };
    }

    public static void main(String[] args) throws Exception {
        while (!new String(Files.readAllBytes(Path.of("jit.log"))).contains("Backlog::slow (")) {
            for (int n = 0; n < 5_000; n++) slow(n);
            Thread.sleep(10);
        }
        crowd();
    }

    static void crowd() throws Exception {
        // The pauses let a free compiler keep its queue short.
        for (int which = 0; which < 12; which++) {
            for (int n = 0; n < 40_000; n++) call(which, n);
            Thread.sleep(20);
        }
        Thread.sleep(2_200);
        // One more task marks in the log how long the others have waited.
        for (int n = 0; n < 40_000; n++) last(n);
    }
}

import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;

/** Takes turns among more code than a cache of a few megabytes holds. No class is ever unloaded. */
public class SmallCache {
    public static class Step implements IntUnaryOperator {
        final int[] t = new int[64];

        int a(int x) { return t[x & 63] + t[x >> 1 & 63] / (x | 1); }
        int b(int x) { return a(x) + a(x + 1) + a(x + 2) + a(x + 3); }

        public int applyAsInt(int x) {
            return b(x) + b(x + 1) + b(x + 2) + b(x + 3) + b(x + 4) + b(x + 5) + b(x + 6) + b(x + 7);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = SmallCache.class.getResourceAsStream("SmallCache$Step.class").readAllBytes();
        IntUnaryOperator[] steps = new IntUnaryOperator[args.length > 0 ? 3 : 300];
        for (int i = 0; i < steps.length; i++) {
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            steps[i] = (IntUnaryOperator) copy.getConstructor().newInstance();
        }
        long sum = 0;
        for (int turn = 0; turn < 2 * steps.length; turn++) {
            for (int i = 0; i < 600; i++) sum += steps[turn % steps.length].applyAsInt(i);
            if (turn % 15 == 0) System.gc(); // from JDK 20, code ages by collections
            Thread.sleep(1); // before that, the sweeper needs its turn
        }
        System.out.println(sum);
    }
}

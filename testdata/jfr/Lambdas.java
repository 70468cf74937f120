import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.stream.IntStream;

/** Spends its time in lambdas and method handles, whose frames are hidden. */
public class Lambdas {
    static final MethodHandle MIX;

    static {
        try {
            MIX = MethodHandles.lookup().findStatic(Lambdas.class, "mix", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int mix(int x) {
        for (int i = 0; i < 8; i++) {
            x = x * 31 + (x >>> 7);
        }
        return x;
    }

    static int viaHandle(int x) {
        try {
            return (int) MIX.invokeExact(x);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static long round(int n) {
        return IntStream.range(0, n).map(Lambdas::viaHandle).filter(x -> x % 3 != 0).boxed().mapToLong(x -> x ^ n).sum();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 40_000; i++) {
            sum += round(1000 + i % 7);
        }
        System.out.println(sum == 0);
    }
}

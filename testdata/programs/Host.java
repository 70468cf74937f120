import java.lang.invoke.VarHandle;
import java.util.function.IntUnaryOperator;

/** The original of the mutants in analysis/mutation, most of which change behaviour and not the compiled code. */
public class Host {
    static final int LIMIT = 7;
    static final int SCALE = Integer.getInteger("scale", 2);
    static int mark;
    static int seed = 3;
    int width = 4, height = 5;

    static int twice(int x) { return x * 2; }
    static int plus(int a, int b) { return a + b; }
    static int masked(int x) { return (x & 255) % 256; }
    static int caller(int x) { return helper(x) + 1; }
    static int helper(int x) { return x ^ 21; }
    static int onlyInlined(int x) { return x * 8; }
    static int inliner(int x) { return onlyInlined(x) + 1; }
    static int neverCalled(int x) { return x * 4; }
    static int scaled(int x) { return x * SCALE; }
    static int checked(int x) { assert x > -5; return x; }
    static String label() { return "left"; }
    static String greet(int x) { return "a" + x; }
    static IntUnaryOperator op() { return x -> x * 16; }
    static int guarded(int a, int b) { try { return a / b; } catch (ArithmeticException e) { return -1; } }
    static int linked(int x) { try { return helper(x); } catch (LinkageError e) { return -3; } }
    static int touch(int x) { Registry.touch(); return x; }
    static int sides(Shape s) { return s.corners(); }
    static int second(int[] v) { int first = v[0]; mark = 1; return first + v[1]; }
    static void bump(int[] v, int i) { v[i] += i * 64; }
    static int fenced() { int read = mark; VarHandle.acquireFence(); return read; }
    static void head(java.util.logging.Formatter f) { f.getHead(null); }
    int area() { return width; }
    int over(int x) { return x * 32; }
    int over(long x) { return (int) x + 100000; }
    int twin(int x) { return x + 1; }
    int twin(short x) { return x + 2; }
    static int looped(int n) { int s = 10; for (int i = 0; i < n; i++) s ^= i; return s; }

    @Deprecated(since = "1")
    static int old(int x) { return x; }

    static class Registry {
        static { System.setProperty("registered", "yes"); }
        static void touch() {}
    }

    static class Shape {
        int corners() { return 4; }
        int edges() { return 4; }
    }

    public static void main(String[] args) {
        Host h = new Host();
        long sum = twice(1) + plus(1, 2) + masked(3) + caller(4) + helper(5) + inliner(6) + scaled(7) + checked(8) + label().length()
            + greet(9).length() + op().applyAsInt(1) + guarded(4, 2) + linked(1) + touch(1) + sides(new Shape()) + h.area()
            + h.over(1) + h.over(1L) + h.twin(1) + old(1) + looped(args.length == 0 ? 3 : 1_000_000);
        bump(new int[1], 0);
        head(new java.util.logging.SimpleFormatter());
        System.out.println(sum + second(new int[2]) + fenced());
    }
}

/** Nothing loads this. */
class Open extends Host.Shape {
    @Override int edges() { return 3; }
}

import java.util.concurrent.atomic.AtomicInteger;

/** Loops whose fate in C2 is known, for the listings in code/loops. Run with -XX:CompileCommand=exclude,LoopShapes::main. */
public class LoopShapes {
    /** Only the inner loop is vectorized. */
    static void nest(int[][] rows, int[] v) {
        for (int i = 0; i < rows.length; i++) {
            int[] row = rows[i];
            for (int j = 0; j < row.length; j++)
                row[j] += v[j];
        }
    }

    /** Unswitched into two vectorized versions. */
    static void either(int[] a, boolean add) {
        for (int i = 0; i < a.length; i++) {
            if (add) a[i] += 3;
            else a[i] ^= 5;
        }
    }

    static void increment(int[] a) {
        for (int i = 0; i < a.length; i++)
            a[i]++;
    }

    /** One loop of the source, inlined twice. */
    static void twice(int[] a, int[] b) {
        increment(a);
        increment(b);
    }

    /** Two scalar loops with one counter. The first steps by 4 before any unrolling. */
    static int byHand(int[] a) {
        int s = 0, i = 0;
        for (; i < a.length - 3; i += 4)
            s = s * 31 + a[i] + a[i + 3];
        for (; i < a.length; i++)
            s = s * 31 + a[i];
        return s;
    }

    /** Scalar, though max, abs and the conversion use packed instructions. */
    static double floating(int[] a) {
        double s = 1;
        for (int i = 0; i < a.length; i++)
            s = Math.max(Math.abs(-s * 0.5), a[i]);
        return s;
    }

    /** Scalar, though vectors clear each array. Its only calls are on slow paths. */
    static void allocating(Object[] all) {
        for (int i = 0; i < all.length; i++)
            all[i] = new long[7];
    }

    /** Scalar, around the loops of an intrinsic. */
    static int matching(String[] all, String wanted) {
        int n = 0;
        for (int i = 0; i < all.length; i++)
            if (all[i].equals(wanted)) n++;
        return n;
    }

    /** Scalar. C2 makes a nest of it. */
    static long counting(long n) {
        long s = 0;
        for (long i = 0; i < n; i++)
            s = s * 31 + i;
        return s;
    }

    /** Scalar, and keeps a range check that leads to no trap. */
    static int catching(int[] a, int[] index) {
        int s = 0;
        for (int i = 0; i < index.length; i++)
            try { s += a[index[i]]; } catch (ArrayIndexOutOfBoundsException e) { s--; }
        return s;
    }

    /** Scalar, with LSE atomics on AArch64. */
    static void atomic(AtomicInteger a, int n) {
        for (int i = 0; i < n; i++)
            a.compareAndSet(a.getAndAdd(i), a.getAndSet(i));
    }

    public static void main(String[] args) {
        int[] a = new int[1003], b = new int[1003], index = new int[50];
        int[][] rows = new int[4][1003];
        String[] names = new String[50];
        for (int i = 0; i < names.length; i++) names[i] = "abcdefghijklmnopqrstuvwxyz0123456789" + i % 3;
        index[7] = -1;
        for (int i = 0; i < 6000; i++) {
            nest(rows, b);
            either(a, i % 2 == 0);
            twice(a, b);
            byHand(a);
            floating(a);
            allocating(new Object[30]);
            matching(names, names[1]);
            counting(1000);
            catching(a, index);
            atomic(new AtomicInteger(), 100);
        }
    }
}

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Loops whose lines or checks are hard to see in a listing. Run with -XX:CompileCommand=dontinline,LoopLines::opaque*. */
public class LoopLines {
    static final RuntimeException AGAIN = new RuntimeException();

    /** No instruction names the line of the while. */
    static int collatz(long n) {
        int steps = 0;
        while (n != 1) {
            n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
            steps++;
        }
        return steps;
    }

    /** Closes only through the catch. */
    static int retry(int x) {
        while (true) {
            try {
                return opaqueRisk(x);
            } catch (RuntimeException e) {
                x++;
            }
        }
    }

    /** JDK 17's buffer checks the index with an if. */
    static int buffer(ByteBuffer b, int[] index) {
        int sum = 0;
        for (int i = 0; i < index.length; i++) {
            sum += b.getInt(index[i]);
        }
        return sum;
    }

    int left;

    /** All of the loop's code is in an inlined method. */
    void drain() {
        while (take()) {
        }
    }

    boolean take() {
        if (left == 0) return false;
        opaqueStep();
        return true;
    }

    void opaqueStep() { left--; }

    static int opaqueRisk(int x) {
        if ((x & 3) == 0) throw AGAIN;
        return x;
    }

    public static void main(String[] args) {
        ByteBuffer b = ByteBuffer.allocate(256);
        int[] index = new int[200];
        Arrays.setAll(index, i -> i);
        LoopLines lines = new LoopLines();
        for (int i = 1; i < 20_000; i++) {
            collatz(i);
            retry(i);
            buffer(b, index);
            lines.left = 5;
            lines.drain();
        }
    }
}

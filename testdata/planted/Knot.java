/** knot is too much for C2 under a low limit on nodes or memory, and so is tied, which has an invokedynamic. */
public class Knot {
    static int knot(int[] x) {
        int sum = 0;
        for (int p : x) for (int q : x) for (int r : x) sum += p / (q | 1) + r % (p | 1) + x[r & 1] / (x[q & 1] | 1);
        return sum;
    }

    static int tied(int[] x) {
        java.util.function.IntSupplier length = () -> x.length;
        int sum = length.getAsInt();
        for (int p : x) for (int q : x) for (int r : x) sum += p / (q | 1) + r % (p | 1) + x[r & 1] / (x[q & 1] | 1);
        for (int p : x) for (int q : x) for (int r : x) sum += q / (r | 1) + p % (q | 1) + x[p & 1] / (x[r & 1] | 1);
        for (int p : x) for (int q : x) for (int r : x) sum += r / (p | 1) + q % (r | 1) + x[q & 1] / (x[p & 1] | 1);
        return sum;
    }

    public static void main(String[] args) {
        int[] x = new int[2];
        if (args.length > 0) {
            for (int n = 0; n < 20_000; n++) tied(x);
        } else {
            for (int n = 0; n < 20_000; n++) knot(x);
        }
    }
}

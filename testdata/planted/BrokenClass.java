/**
 * A class failed to initialize, and hot code goes on trying it now and then: each compilation of read traps at the
 * same place. The twin tries it only once.
 */
public class BrokenClass {
    static class Setting {
        static int value = Integer.parseInt("none");
    }

    static int read(boolean ask) {
        if (!ask) return 0;
        try {
            return Setting.value;
        } catch (LinkageError e) {
            return 1;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int sum = read(true);
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 9_000; i++) sum += read(false);
            sum += read(args.length == 0);
            Thread.sleep(2); // so that the log's clock tells a trap from the next compilation
        }
        System.out.println(sum);
    }
}

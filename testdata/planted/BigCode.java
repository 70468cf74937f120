/** mix has little bytecode but much machine code, and an overload. With "crowded", its caller has no room for it. */
public class BigCode {
    static final int[] TABLE = new int[1024];

    static class Inner {
        static int cell(int x) { return (TABLE[x & 1023] + TABLE[(x >>> 10) & 1023]) * x + TABLE[(x >>> 20) & 1023]; }

        static int row(int x) { return cell(cell(cell(cell(cell(cell(cell(cell(x)))))))); }

        static int mix(int x) { return row(row(row(row(row(row(row(row(row(row(x)))))))))); }

        static int mix(String s) { return s.length(); }
    }

    static int once(int x) { return Inner.mix(x) + Inner.mix("one"); }

    static int crowded(int x) {
        x = Inner.mix(Inner.mix(Inner.mix(Inner.mix(Inner.mix(Inner.mix(x))))));
        return Inner.mix(Inner.mix(Inner.mix(Inner.mix(Inner.mix(Inner.mix(x))))));
    }

    public static void main(String[] args) {
        String mode = args.length > 0 ? args[0] : "";
        boolean twin = mode.equals("twin"), crowded = mode.equals("crowded");
        for (int i = 0; i < TABLE.length; i++) TABLE[i] = i * 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += twin ? Inner.row(i) : Inner.mix(i);
        for (int i = 0; i < 20_000 && !twin; i++) sum += crowded ? crowded(i) : once(i);
        System.out.println(sum);
    }
}

import java.lang.reflect.Field;

/** Has no problem with its code, and ends as its argument says. */
public class Ending {
    static int mix(int x) { return x * 31 + 7; }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("at-once")) throw new IllegalStateException();
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += mix(i);
        System.out.println(sum);
        if (args[0].equals("crash")) {
            Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            field.setAccessible(true);
            Object unsafe = field.get(null);
            unsafe.getClass().getMethod("putInt", long.class, int.class).invoke(unsafe, 8L, 1);
        }
    }
}

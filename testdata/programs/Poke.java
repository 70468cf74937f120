import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Kills its JVM in the way that its argument names. */
public class Poke {
    static Unsafe unsafe;
    static int turn;

    static int store(long address, int value) {
        if (value < 0) turn++;
        unsafe.putInt(address, value);
        return value + 1;
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        long good = unsafe.allocateMemory(8);
        for (int i = 0; i < 50_000; i++) store(good, i);
        for (int i = 0; i < 50_000; i++) store(good, -i);
        switch (args[0]) {
            case "compiled": store(16, 1); break;
            case "vm": unsafe.getInt(16); break;
            case "native": unsafe.freeMemory(16); break;
            case "heap": turn = new long[1 << 28].length; break;
            case "wait": Thread.sleep(20_000);
        }
    }
}

/** Base fails to initialize, so no cache takes it, nor its subclasses. In the twin it succeeds. */
public class FailedBase {
    static boolean fail;

    static class Base { static { if (fail) throw new IllegalStateException(); } }
    static class One extends Base {}
    static class Two extends Base {}
    static class Three extends Two {}

    public static void main(String[] args) {
        fail = args.length == 0;
        // Reflection links a class, and doesn't initialize it.
        One.class.getDeclaredMethods();
        Three.class.getDeclaredMethods();
        try {
            new Base();
        } catch (ExceptionInInitializerError expected) {
            System.out.println("Base failed");
        }
    }
}

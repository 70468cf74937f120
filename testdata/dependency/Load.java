public class Load {
    static class Base { int id() { return 1; } }
    static class Derived extends Base { int id() { return 2; } }
    static int hierarchy(Base b) { return b.id(); }
    static int skipped() { return 0; }
    public static void main(String[] a) throws Exception {
        Base b = new Base();
        for (int i = 0; i < 20000; i++) { hierarchy(b); skipped(); }
        Thread.sleep(20);
        hierarchy((Base) Class.forName("Load$Derived").getDeclaredConstructor().newInstance());
    }
}

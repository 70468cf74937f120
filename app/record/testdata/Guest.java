/** Echoes a line of its input after some hot work, and then ends as its argument says. */
public class Guest {
    static class Rare { int value = 7; }

    static volatile int sink;

    static int pick(int x) { return x < 0 ? new Rare().value : twice(x); }

    static int twice(int x) { return 2 * x; }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int i = 0; i < 50_000; i++) sum += pick(i);
        System.out.println(new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine());
        switch (args[0]) {
            case "wait": Thread.sleep(60_000); break;
            case "spin": for (long end = System.nanoTime() + 120_000_000_000L; System.nanoTime() < end; ) sink += pick(sink & 7); break;
            case "print": System.out.println("<" + String.join("|", args) + ">"); break;
            case "fork":
                java.util.List<String> command = new java.util.ArrayList<>(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
                command.add(0, System.getProperty("java.home") + "/bin/java");
                command.addAll(java.util.Arrays.asList("-jar", "guest.jar", "0"));
                System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
            case "exhaust": System.out.println(new long[1 << 28].length); break;
            default: System.exit(Integer.parseInt(args[0]));
        }
    }
}

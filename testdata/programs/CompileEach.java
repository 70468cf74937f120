import java.util.spi.ToolProvider;

/** java CompileEach.java FILE...: compiles each file on its own, into its folder, without a JVM for each. */
public class CompileEach {
    public static void main(String[] files) {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String file : files) {
            if (javac.run(System.out, System.err, "-proc:none", file) != 0) System.exit(1);
        }
    }
}

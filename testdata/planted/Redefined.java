import java.lang.instrument.Instrumentation;

/** Gets some code compiled, and then starts the Flight Recorder or, as an agent, redefines itself, or both. */
public class Redefined {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static int f0(int x) { return x + 1; }
    static int f1(int x) { return f0(x) + 1; }
    static int f2(int x) { return f1(x) + 1; }
    static int f3(int x) { return f2(x) + 1; }
    static int f4(int x) { return f3(x) + 1; }
    static int f5(int x) { return f4(x) + 1; }

    static int warmUp() {
        int sum = 0;
        for (int i = 0; i < 400; i++) {
            sum += f0(i) + f1(i) + f2(i) + f3(i) + f4(i) + f5(i) + g0(i) + g1(i) + g2(i) + g3(i) + g4(i) + g5(i);
        }
        return sum;
    }

    static int g0(int x) { return x * 3; }
    static int g1(int x) { return g0(x) * 3; }
    static int g2(int x) { return g1(x) * 3; }
    static int g3(int x) { return g2(x) * 3; }
    static int g4(int x) { return g3(x) * 3; }
    static int g5(int x) { return g4(x) * 3; }

    public static void main(String[] args) throws Exception {
        for (String step : args) {
            System.out.println(warmUp() + warmUp() + warmUp());
            if (step.equals("record")) {
                try (var recording = new jdk.jfr.Recording()) {
                    recording.start();
                }
            } else if (step.equals("redefine")) {
                instrumentation.retransformClasses(Redefined.class);
            }
        }
    }
}

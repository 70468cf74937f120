package demo;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Benchmarks that fail if a fork lacks their own options. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 2, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class Sums {
    @State(Scope.Thread)
    public static class Sized {
        @Param({"8", "64"}) int size;
    }

    static final boolean HAS_OWN = Boolean.getBoolean("own");

    static int one() {
        if (!HAS_OWN) throw new IllegalStateException("-Down is lost");
        return 1;
    }

    @Benchmark @Fork(value = 1, jvmArgsAppend = {"-Down=true", "-XX:MaxInlineLevel=12"})
    public int appended(Sized sized) { return sized.size + one(); }

    @Benchmark @Fork(value = 1, jvmArgs = "-Down=true")
    public int replaced() { return one(); }

    @Benchmark @Fork(1)
    public int broken() { return one(); }

    public static void main(String[] args) throws Exception {
        new Runner(new OptionsBuilder().include(args[0]).param("size", "8").build()).run();
    }
}

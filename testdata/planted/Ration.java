import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Gives the programs that are sampled a fixed amount of CPU time, however busy the machine is. */
final class Ration {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static int sink;

    /** Returns the CPU time of the rest of the JVM, in milliseconds. */
    static long ofOtherThreads() {
        return ProcessHandle.current().info().totalCpuDuration().get().toMillis() - THREADS.getCurrentThreadCpuTime() / 1_000_000;
    }

    static void spend(int millis, Runnable work) {
        long end = THREADS.getCurrentThreadCpuTime() + millis * 1_000_000L;
        while (THREADS.getCurrentThreadCpuTime() < end) work.run();
    }
}

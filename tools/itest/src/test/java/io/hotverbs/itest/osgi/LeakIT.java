package io.hotverbs.itest.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.hotverbs.verbs.admin.CardSpec;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** Many swaps, each to a new class loader. {@code -Dhotverbs.swaps=1000} makes more. */
public class LeakIT extends UnderTraffic {
    private static final int SWAPS = Integer.getInteger("hotverbs.swaps", 100);

    /** The compiler's profiles of the code that stays lie in metaspace too, and grow for the first 1,200 swaps. */
    private static final boolean WARMS_UP_FULLY = SWAPS > 100;

    private static final int WARM_UP = WARMS_UP_FULLY ? 600 : 30;
    private static final long METASPACE_SLACK = WARMS_UP_FULLY ? 1 << 17 : 1 << 20;

    private final List<WeakReference<ClassLoader>> retired = new ArrayList<>();

    private record Use(long threads, long descriptors, long nativeKiB, long metaspace) {}

    /** A faulty link keeps buffers for the most packets that it has ever held, which would blur the count. */
    @Override
    CardSpec withFaults(CardSpec card) {
        return card;
    }

    @Test
    public void swapsLeaveNothingBehind() throws Exception {
        swapFrom(0, WARM_UP);
        Use before = settledUse();

        swapFrom(WARM_UP, WARM_UP + SWAPS / 2);
        // Two equal readings may also mean that the thread which frees it has had no turn yet.
        await("native memory is back at " + before.nativeKiB() + " KiB", () -> {
            System.gc();
            return nativeKiB() <= before.nativeKiB();
        });
        Use after = settledUse();

        String both = before + " became " + after;
        System.out.println(both);
        assertTrue(both, after.threads() <= before.threads());
        assertTrue(both, after.descriptors() <= before.descriptors());
        assertTrue(both, after.nativeKiB() <= before.nativeKiB());
        assertTrue(both, after.metaspace() <= before.metaspace() + METASPACE_SLACK);
        assertEquals(1, activations());
    }

    /** Each round swaps both cards. */
    private void swapFrom(int first, int end) throws Exception {
        for (int round = first; round < end; round++) {
            String version = "1." + round + ".0";
            Path jar = providerJar(version, Map.of());
            Bundle old = bundle("io.hotverbs.provider.sim");
            retired.add(new WeakReference<>(old.adapt(BundleWiring.class).getClassLoader()));
            inMidTraffic(() -> {
                assertEquals(1, devices.swap("left", jar).queuePairs());
                assertEquals(
                        "sim:" + version,
                        devices.swap("right", "sim:" + version).to());
            });
            old.uninstall();
        }
    }

    private Use settledUse() throws Exception {
        await("the old class loaders are collected", () -> {
            System.gc();
            return retired.stream().allMatch(loader -> loader.refersTo(null));
        });
        // Off-heap memory is freed by a thread of the JDK's, some time after it is collected.
        var last = new AtomicLong(-1);
        await("native memory has settled", () -> {
            System.gc();
            long now = nativeKiB();
            return last.getAndSet(now) == now;
        });
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return new Use(
                    Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> !thread.getName().startsWith("EventAdmin"))
                            .count(),
                    descriptors.count(),
                    last.get(),
                    ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(pool -> pool.getName().equals("Metaspace"))
                            .findFirst()
                            .orElseThrow()
                            .getUsage()
                            .getUsed());
        }
    }

    /** Native memory tracking counts what arenas and direct buffers allocate as "Other". */
    private static long nativeKiB() throws Exception {
        Object summary = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmNativeMemory",
                        new Object[] {new String[] {"summary"}},
                        new String[] {String[].class.getName()});
        return Long.parseLong(Pattern.compile("Other \\(reserved=(\\d+)KB")
                .matcher(summary.toString())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}

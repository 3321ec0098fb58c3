package io.hotverbs.traffic.rig;

import com.sun.management.ThreadMXBean;
import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.Device;
import java.lang.management.ManagementFactory;
import java.util.Set;

/** Counts what the threads that carry a device's traffic allocate: the calling one, and those of the device and its link. */
public final class HeapMeter {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    private final long[] threadIds;

    public HeapMeter(Device device) {
        Set<String> names = Set.of("hotverbs-progress-" + device.name(), "hotverbs-shm-" + device.gid());
        threadIds = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.equals(Thread.currentThread()) || names.contains(thread.getName()))
                .mapToLong(Thread::threadId)
                .toArray();
        if (threadIds.length < 2) {
            throw new WorkloadException(
                    "the progress thread of " + device.name() + " cannot be found, to count what it allocates");
        }
    }

    /** The question costs a few dozen bytes itself, which count too. */
    public long allocatedBytes() {
        long total = 0;
        for (long bytes : THREADS.getThreadAllocatedBytes(threadIds)) {
            total += bytes;
        }
        return total;
    }
}

package io.hotverbs.core;

import io.hotverbs.core.progress.Shards;
import io.hotverbs.verbs.internal.SettingsReader;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** The core's settings. */
record Timeouts(Duration park, Duration step, Duration cut, Duration hang, Duration probation, Duration poll) {
    static final String PID = "io.hotverbs.core";

    private static final long PARK_MS = 30_000;
    private static final long STEP_MS = 10_000;
    private static final long CUT_MS = 400;
    private static final long HANG_MS = 400;
    private static final long PROBATION_MS = 10_000;

    @ObjectClassDefinition(pid = PID, name = "Hotverbs core")
    @interface Metatype {
        @AttributeDefinition(
                min = "0",
                description = "How long a parked device waits for a provider before it is lost.")
        long park_timeout_ms() default PARK_MS;

        @AttributeDefinition(
                min = "0",
                description = "How long a provider may take to start, to rehearse and to prepare, each. 0 is no limit.")
        long step_timeout_ms() default STEP_MS;

        @AttributeDefinition(min = "0", description = "How long a swap may hold up traffic. 0 is no limit.")
        long cut_timeout_ms() default CUT_MS;

        @AttributeDefinition(
                min = "0",
                description = "How long a provider may take for a post, a poll or a round. 0 is no limit.")
        long hang_timeout_ms() default HANG_MS;

        @AttributeDefinition(
                min = "0",
                description = "How long a new provider is watched after a swap. 0 is not at all.")
        long probation_ms() default PROBATION_MS;

        @AttributeDefinition(
                min = "0",
                description = "How long a thread that waits may poll before it sleeps. 0 is not at all.")
        long wait_poll_us() default Shards.DEFAULT_POLL_US;
    }

    static Timeouts parse(Map<String, Object> settings) {
        var reader = new SettingsReader(settings);
        var timeouts = new Timeouts(
                reader.time("park.timeout.ms", ChronoUnit.MILLIS, 0, PARK_MS),
                reader.time("step.timeout.ms", ChronoUnit.MILLIS, 0, STEP_MS),
                reader.time("cut.timeout.ms", ChronoUnit.MILLIS, 0, CUT_MS),
                reader.time("hang.timeout.ms", ChronoUnit.MILLIS, 0, HANG_MS),
                reader.time("probation.ms", ChronoUnit.MILLIS, 0, PROBATION_MS),
                reader.time("wait.poll.us", ChronoUnit.MICROS, 0, Shards.DEFAULT_POLL_US));
        reader.refuseTheRest();
        return timeouts;
    }
}

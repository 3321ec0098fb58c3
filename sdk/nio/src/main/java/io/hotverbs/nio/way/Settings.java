package io.hotverbs.nio.way;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.internal.SettingsReader;
import io.hotverbs.verbs.internal.Subnet;
import java.net.InetAddress;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.slf4j.LoggerFactory;

/** The configuration of the sockets, checked. */
public record Settings(List<Subnet> subnets, Duration offerTimeout) {
    public static final String PID = "io.hotverbs.nio";

    /** Marks the services. A component finds it among its configuration. */
    public static final String SERVICE_PROPERTY = "verbs.sockets";

    private static final long OFFER_TIMEOUT_MS = 5000;

    @ObjectClassDefinition(pid = PID, name = "Hotverbs sockets")
    @interface Metatype {
        @AttributeDefinition(
                required = false,
                description = "The subnets in which connections between hosts go by verbs.")
        String[] subnets();

        @AttributeDefinition(min = "1", description = "How long a client tries for verbs before it stays on TCP.")
        long offer_timeout_ms() default OFFER_TIMEOUT_MS;
    }

    /** Logs what is wrong with a configuration, if anything, and then does without it. */
    public static Settings orDefaults(Map<String, ?> configuration) {
        try {
            var reader = new SettingsReader(configuration);
            var _ = reader.flag(SERVICE_PROPERTY, true);
            return read(reader);
        } catch (VerbsException refusal) {
            LoggerFactory.getLogger(Settings.class)
                    .error("The configuration {} was not applied: {}", PID, refusal.reason());
            return orDefaults(Map.of());
        }
    }

    /** Reads all that is left in a reader, or throws {@code EINVAL} with the name of the setting that is wrong. */
    public static Settings read(SettingsReader reader) {
        Duration timeout = reader.time("offer.timeout.ms", ChronoUnit.MILLIS, 1, OFFER_TIMEOUT_MS);
        List<Subnet> subnets = Subnet.read(reader, "subnets");
        reader.refuseTheRest();
        return new Settings(subnets, timeout.toDays() < 1 ? timeout : Duration.ofDays(1));
    }

    /** Returns whether an address is in one of the subnets. A host's own loopback never counts. */
    boolean names(InetAddress address) {
        return !subnets.isEmpty()
                && !address.isLoopbackAddress()
                && !address.isAnyLocalAddress()
                && subnets.stream().anyMatch(subnet -> subnet.contains(Gid.of(address)));
    }
}

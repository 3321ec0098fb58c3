package io.hotverbs.traffic.rig;

import io.hotverbs.traffic.WorkloadException;
import io.hotverbs.verbs.admin.ProviderInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** The editions of a device's provider, each of which has a major version to itself. */
public final class Editions {

    private Editions() {}

    public static ProviderInfo driving(Services services, String device) {
        return bundlesOf(services, device)
                .filter(provider -> provider.extensionOf() == null)
                .findFirst()
                .orElseThrow(() -> new WorkloadException(device + " has no provider"));
    }

    public static Optional<ProviderInfo> extensionOf(Services services, String device) {
        return bundlesOf(services, device)
                .filter(provider -> provider.extensionOf() != null)
                .findFirst();
    }

    static Stream<ProviderInfo> bundlesOf(Services services, String device) {
        return services.devices().providers().stream()
                .filter(provider -> provider.devices().contains(device));
    }

    /** Returns the device's provider and the first version of every other edition, oldest first. */
    public static List<ProviderInfo> of(Services services, String device) {
        ProviderInfo current = driving(services, device);
        Map<Integer, ProviderInfo> byMajor = new TreeMap<>();
        Stream.concat(Stream.of(current), services.devices().providers().stream())
                .filter(provider -> provider.name().equals(current.name()))
                .forEach(provider ->
                        byMajor.putIfAbsent(Version.valueOf(provider.version()).getMajor(), provider));
        return List.copyOf(byMajor.values());
    }

    public static String idOf(ProviderInfo provider) {
        return provider.name() + ":" + provider.version();
    }
}

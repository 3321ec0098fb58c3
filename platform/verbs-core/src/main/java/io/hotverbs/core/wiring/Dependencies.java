package io.hotverbs.core.wiring;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.namespace.HostNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/** Follows a bundle's wires. */
public final class Dependencies {
    private Dependencies() {}

    /** Returns a wiring, its fragments and all that they depend on, however indirectly. An unresolved bundle has none. */
    public static Set<BundleWiring> of(@Nullable BundleWiring wiring) {
        Set<BundleWiring> found = new LinkedHashSet<>();
        collect(wiring, found);
        return found;
    }

    /** Returns the core and what it depends on. Refreshing any of these loses every device. */
    public static Set<BundleWiring> ofCore(BundleContext core) {
        return of(core.getBundle().adapt(BundleWiring.class));
    }

    private static void collect(@Nullable BundleWiring wiring, Set<BundleWiring> found) {
        if (wiring != null && found.add(wiring)) {
            orNone(wiring.getRequiredWires(null)).forEach(wire -> collect(wire.getProviderWiring(), found));
            orNone(wiring.getProvidedWires(HostNamespace.HOST_NAMESPACE))
                    .forEach(wire -> collect(wire.getRequirerWiring(), found));
        }
    }

    /** A wiring that has been refreshed meanwhile returns null. */
    static List<BundleWire> orNone(@Nullable List<BundleWire> wires) {
        return Objects.requireNonNullElse(wires, List.of());
    }
}

package io.hotverbs.core.wiring;

import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.namespace.BundleNamespace;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a stopped provider's class loader away from the class loaders that a refresh makes.
 *
 * <p>A provider's code can outlive its bundle, in a rehearsal or on a thread that a deadline has abandoned. Felix looks
 * up each import in the exporter's newest class loader, so that code would link old classes to new ones. The JVM
 * records this as a loader constraint, and the new loader can then never define its own version of those classes.
 *
 * <p>The JVM asks a class loader only once for each name. So all imported classes are loaded before the refresh.
 */
public final class ImportPinning {
    private static final Logger LOG = LoggerFactory.getLogger(ImportPinning.class);
    private static final String SUFFIX = ".class";

    private ImportPinning() {}

    /** Pins the imports of a bundle that is stopping, and those of its dependencies. */
    public static void pin(Bundle stopping, BundleContext core) {
        if (core.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING) {
            return;
        }
        Set<BundleWiring> replaceable = Dependencies.of(stopping.adapt(BundleWiring.class));
        replaceable.removeAll(Dependencies.ofCore(core));
        for (BundleWiring importer : replaceable) {
            ClassLoader loader = importer.getClassLoader();
            // A fragment has none.
            if (loader != null) {
                Dependencies.orNone(importer.getRequiredWires(null)).stream()
                        .filter(wire -> replaceable.contains(wire.getProviderWiring()))
                        .flatMap(ImportPinning::classesBehind)
                        .forEach(name -> load(name, loader));
            }
        }
    }

    private static Stream<String> classesBehind(BundleWire wire) {
        BundleWiring exporter = wire.getProviderWiring();
        return packagesBehind(wire)
                .map(export -> String.valueOf(export.getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE)))
                .flatMap(name -> Stream.ofNullable(
                        exporter.listResources(name.replace('.', '/'), "*" + SUFFIX, BundleWiring.LISTRESOURCES_LOCAL)))
                .flatMap(Collection::stream)
                .map(file -> file.substring(0, file.length() - SUFFIX.length()).replace('/', '.'));
    }

    private static Stream<BundleCapability> packagesBehind(BundleWire wire) {
        return switch (wire.getCapability().getNamespace()) {
            case PackageNamespace.PACKAGE_NAMESPACE -> Stream.of(wire.getCapability());
            case BundleNamespace.BUNDLE_NAMESPACE ->
                wire.getProvider().getDeclaredCapabilities(PackageNamespace.PACKAGE_NAMESPACE).stream();
            default -> Stream.empty();
        };
    }

    private static void load(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError unusable) {
            LOG.debug("{} cannot be loaded, perhaps for want of an optional package", name, unusable);
        }
    }
}

package io.hotverbs.core.swap;

import io.hotverbs.core.driver.ApiLevel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.resource.Capability;
import org.osgi.resource.Namespace;
import org.osgi.resource.Requirement;
import org.osgi.resource.Resource;

/**
 * What the bundle of a provider or extension gets from Hotverbs' own packages.
 *
 * @param apiLevel that of the API which it was built against
 * @param transport the transport that it is wired to, or would be, if it uses one
 * @param missing the packages that nothing offers in a version which it accepts, each with the version that it was built against
 */
public record Imports(ApiLevel apiLevel, @Nullable Transport transport, List<String> missing) {
    private static final String API_PACKAGE = "io.hotverbs.verbs";
    /** The transport, and the public engine around it. */
    private static final Set<String> TRANSPORT_PACKAGES = Set.of("io.hotverbs.transport", "io.hotverbs.roce");

    private static final Pattern OWN_PACKAGE =
            Pattern.compile("\\(osgi\\.wiring\\.package=(io\\.hotverbs\\.[\\w.]+)\\)");
    private static final Pattern ENGINE_PACKAGE = Pattern.compile("^io\\.hotverbs\\.(queues|transport|wire)");
    private static final Pattern OLDEST_VERSION = Pattern.compile("(?<!!)\\(version>=([^)]+)\\)");

    /** A version of the transport's package. It writes a part of the checkpoints of the providers that use it. */
    public record Transport(Version version, Formats formats) {
        private static Transport of(Capability export) {
            Map<String, Object> attributes = export.getAttributes();
            return new Transport(
                    (Version) attributes.getOrDefault("version", Version.emptyVersion),
                    Formats.of("transport", attributes));
        }
    }

    /** Follows the wires of a resolved bundle. For any other, it looks at what is installed. */
    static Imports of(Bundle bundle, BundleContext context) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        if (wiring == null) {
            return of(
                    Manifests.of(bundle),
                    context.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class)::findProviders);
        }
        List<BundleWire> wires = wiring.getRequiredWires(PackageNamespace.PACKAGE_NAMESPACE);
        return of(
                Manifests.of(bundle),
                need -> wires.stream()
                        .filter(wire -> wire.getRequirement().equals(need))
                        .map(BundleWire::getCapability)
                        .toList());
    }

    /** {@code exports} returns the packages that would meet an import, the best first. */
    static Imports of(Resource bundle, Function<Requirement, Collection<? extends Capability>> exports) {
        int apiMinor = 0;
        Transport transport = null;
        List<String> missing = new ArrayList<>();
        for (Requirement need : bundle.getRequirements(PackageNamespace.PACKAGE_NAMESPACE)) {
            String filter = need.getDirectives().getOrDefault(Namespace.REQUIREMENT_FILTER_DIRECTIVE, "");
            Matcher name = OWN_PACKAGE.matcher(filter);
            if (!name.find() || !isMandatory(need)) {
                continue;
            }
            Matcher oldest = OLDEST_VERSION.matcher(filter);
            Version builtAgainst = oldest.find() ? Version.valueOf(oldest.group(1)) : Version.emptyVersion;
            Capability export = exports.apply(need).stream().findFirst().orElse(null);
            if (export == null) {
                missing.add(name.group(1) + " " + builtAgainst);
            } else if (TRANSPORT_PACKAGES.contains(name.group(1))) {
                transport = Transport.of(export);
            } else if (name.group(1).equals(API_PACKAGE) && builtAgainst.getMajor() > 0) {
                apiMinor = builtAgainst.getMinor();
            }
        }
        return new Imports(ApiLevel.of(apiMinor), transport, List.copyOf(missing));
    }

    private static boolean isMandatory(Requirement need) {
        return need.getDirectives()
                .getOrDefault(Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE, Namespace.RESOLUTION_MANDATORY)
                .equals(Namespace.RESOLUTION_MANDATORY);
    }

    /** Returns why the bundle, called {@code name} in the message, cannot be started. */
    Optional<String> objection(String name) {
        String remedy = missing.stream().allMatch(ENGINE_PACKAGE.asPredicate())
                ? ", or have it loaded from the providers folder with the transport and wire of its release beside it (uninstall it first, if it is installed)"
                : "";
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(name + " was built against " + String.join(" and ", missing)
                        + ", which no usable bundle has; build it again" + remedy);
    }
}
